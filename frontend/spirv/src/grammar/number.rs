//! Literal numbers, between their bits and their text.

/// The type of a literal number, of at most 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Integer { width: u32, signed: bool },
    Float { exponent: u32, fraction: u32 },
}

impl Number {
    /// A literal that has no declared type.
    pub const WORD: Self = Self::Integer {
        width: 32,
        signed: false,
    };
    pub const F32: Self = Self::Float {
        exponent: 8,
        fraction: 23,
    };
    const F64: Self = Self::Float {
        exponent: 11,
        fraction: 52,
    };

    /// The type that `OpTypeFloat` declares with these operands.
    pub fn float(width: u32, encoding: Option<u32>) -> Option<Self> {
        use rspirv::spirv::FPEncoding::*;
        let exponent = match (
            width,
            encoding.and_then(rspirv::spirv::FPEncoding::from_u32),
        ) {
            (8, Some(Float8E4M3EXT)) => 4,
            (8, Some(Float8E5M2EXT)) | (16, None) => 5,
            (16, Some(BFloat16KHR)) | (32, None) => 8,
            (64, None) => 11,
            _ => return None,
        };
        let fraction = width - 1 - exponent;
        Some(Self::Float { exponent, fraction })
    }

    /// The number of words that a literal takes.
    pub fn words(self) -> usize {
        self.width().div_ceil(32) as usize
    }

    fn width(self) -> u32 {
        match self {
            Self::Integer { width, .. } => width,
            Self::Float { exponent, fraction } => 1 + exponent + fraction,
        }
    }

    /// The value of an integer literal.
    pub fn integer(self, words: &[u32]) -> Option<i128> {
        let Self::Integer { width, signed } = self else {
            return None;
        };
        let high = join(words) << (64 - width);
        Some(match signed {
            true => i128::from(high as i64 >> (64 - width)),
            false => i128::from(high >> (64 - width)),
        })
    }

    /// The value of a floating-point literal, rounded.
    pub fn nearest_f32(self, words: &[u32]) -> Option<f32> {
        let Self::Float { exponent, fraction } = self else {
            return None;
        };
        let bits = join(words);
        let biased = (bits >> fraction & ones(exponent)) as i32;
        let (digits, bias) = (bits & ones(fraction), ones(exponent - 1) as i32);
        let size = match digits {
            0 if biased > 2 * bias => f32::INFINITY,
            _ if biased > 2 * bias => f32::NAN,
            _ => self.magnitude(biased, digits) as f32,
        };
        Some(if bits >> (exponent + fraction) & 1 == 1 {
            -size
        } else {
            size
        })
    }

    /// The size of the finite float that has these fields.
    fn magnitude(self, biased: i32, digits: u64) -> f64 {
        let Self::Float { exponent, fraction } = self else {
            return digits as f64;
        };
        let whole = digits | u64::from(biased != 0) << fraction;
        whole as f64 * 2f64.powi(biased.max(1) - ones(exponent - 1) as i32 - fraction as i32)
    }

    /// The text of a literal, which [`Number::parse`] reads back to the same bits.
    pub fn spell(self, words: &[u32]) -> String {
        let Self::Float { exponent, fraction } = self else {
            return self.integer(words).unwrap_or_default().to_string();
        };
        let bits = join(words);
        let sign = ["", "-"][(bits >> (exponent + fraction) & 1) as usize];
        let biased = (bits >> fraction & ones(exponent)) as i32;
        let (digits, bias) = (bits & ones(fraction), ones(exponent - 1) as i32);
        if biased > 2 * bias {
            // Infinities and NaNs are written as numbers just past the largest.
            let places = fraction.div_ceil(4) as usize;
            let digits = digits << (4 * places as u32 - fraction);
            return format!("{sign}0x1.{digits:0places$x}p+{}", bias + 1);
        }
        match self {
            Self::F32 => f32::from_bits(bits as u32).to_string(),
            Self::F64 => f64::from_bits(bits).to_string(),
            _ => format!("{sign}{}", self.magnitude(biased, digits)),
        }
    }

    /// The bits of the literal `text`, if it fits the type.
    pub fn parse(self, text: &str) -> Option<u64> {
        let negative = text.starts_with('-');
        let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
        if !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return None;
        }
        let hex = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
        let magnitude = match (self, hex) {
            (Self::Integer { width, signed }, _) => {
                let value = u64::from_str_radix(hex.unwrap_or(digits), hex.map_or(10, |_| 16));
                let value = value.ok()?;
                let most = match (signed, negative) {
                    (false, true) => 0,
                    (true, true) => 1 << (width - 1),
                    // A hexadecimal literal gives the bits themselves.
                    (true, false) if hex.is_none() => ones(width - 1),
                    _ => ones(width),
                };
                let bits = if negative {
                    value.wrapping_neg()
                } else {
                    value
                };
                let extended = self.integer(&[bits as u32, (bits >> 32) as u32])?;
                return (value <= most).then_some(extended as u64);
            }
            (_, Some(hex)) => self.encode(hex_float(hex)?)?,
            (Self::F32, None) => {
                let value = digits.parse::<f32>().ok().filter(|x| x.is_finite())?;
                value.to_bits().into()
            }
            (_, None) => {
                let bits = digits
                    .parse::<f64>()
                    .ok()
                    .filter(|x| x.is_finite())?
                    .to_bits();
                let biased = (bits >> 52) as i64;
                let whole = bits & ones(52) | u64::from(biased != 0) << 52;
                self.encode((whole.into(), biased.max(1) - 1075))?
            }
        };
        Some(magnitude | u64::from(negative) << (self.width() - 1))
    }

    /// The bits of `whole` × 2^`power`, rounded toward zero as `spirv-as` does.
    fn encode(self, (whole, power): (u128, i64)) -> Option<u64> {
        let Self::Float { exponent, fraction } = self else {
            return None;
        };
        let Some(top) = whole.checked_ilog2() else {
            return Some(0);
        };
        let bias = ones(exponent - 1) as i64;
        let biased = (power + i64::from(top) + bias).max(0);
        let shift = power - (biased.max(1) - bias - i64::from(fraction));
        let digits = match shift {
            0.. => whole << shift,
            _ => whole >> (-shift).min(127),
        };
        (biased <= 2 * bias + 1)
            .then(|| (biased as u64) << fraction | digits as u64 & ones(fraction))
    }
}

/// Reads `1.8p+3` as a whole number and a power of two.
fn hex_float(text: &str) -> Option<(u128, i64)> {
    let (digits, power) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let fraction = fraction.trim_end_matches('0');
    let value = i128::from_str_radix(&format!("0{whole}{fraction}"), 16).ok()?;
    let power = i64::from(power.parse::<i32>().ok()?);
    Some((value as u128, power - 4 * fraction.len() as i64))
}

fn join(words: &[u32]) -> u64 {
    let high_first = words.iter().take(2).rev();
    high_first.fold(0, |bits, &word| bits << 32 | u64::from(word))
}

fn ones(count: u32) -> u64 {
    ((1u128 << count) - 1) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_float_survives_its_text() {
        let half = Number::float(16, None).unwrap();
        for bits in 0..=0xffff {
            assert_eq!(half.parse(&half.spell(&[bits])), Some(bits.into()));
        }
    }

    #[test]
    fn floats_are_read_in_both_notations() {
        for (text, value) in [
            ("0.1", 0.1),
            ("-0", -0.0),
            ("0x1.8p+3", 12.0),
            ("-0x1p+128", f32::NEG_INFINITY),
            ("0x1p-149", f32::from_bits(1)),
        ] {
            assert_eq!(Number::F32.parse(text), Some(value.to_bits().into()));
        }
        assert_eq!(Number::F64.parse("0.1"), Some(0.1f64.to_bits()));
        for text in ["1e39", "0x1p+129", "inf", "--1", ""] {
            assert_eq!(Number::F32.parse(text), None, "{text}");
        }
    }

    #[test]
    fn integers_must_fit_and_extend_their_sign() {
        let (width, signed) = (16, true);
        let short = Number::Integer { width, signed };
        assert_eq!(short.parse("-32768"), Some(-32768i64 as u64));
        assert_eq!(short.parse("0xffff"), Some(u64::MAX));
        assert_eq!(short.parse("32768"), None);
        assert_eq!(Number::WORD.parse("-1"), None);
        assert_eq!(Number::WORD.parse("4294967296"), None);
    }
}
