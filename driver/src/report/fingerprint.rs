//! The hashes by which GitHub's code scanning knows a result again after its line has moved.
//!
//! They are those that its `upload-sarif` action adds to a result that has none. That action warns
//! of any other, and alerts keep their history whichever of the two computed them.

use std::collections::HashMap;
use std::iter::repeat;

use shadelog_facts::Source;

/// The UTF-16 code units that count, from the start of a line.
const WINDOW: usize = 100;
const BASE: u64 = 37;
const END_OF_FILE: u16 = 0xffff;

/// A hash, and the number of this text among those that have it.
pub type Fingerprint = (u64, usize);

/// The fingerprint of each line of `source`.
pub fn of_lines(source: &Source) -> Vec<Fingerprint> {
    let text = source.text.replace("\r\n", "\n").replace('\r', "\n");
    let mut units: Vec<_> = text.replace([' ', '\t'], "").encode_utf16().collect();
    units.push(END_OF_FILE);
    let starts = (0..units.len()).filter(|&at| at == 0 || units[at - 1] == u16::from(b'\n'));
    let mut seen = Repeats::default();
    let window = |start| units[start..].iter().copied().chain(repeat(0)).take(WINDOW);
    starts.map(|start| seen.number(window(start))).collect()
}

/// Tells equal texts apart.
#[derive(Default)]
pub struct Repeats(HashMap<u64, usize>);

impl Repeats {
    /// The fingerprint of one more text.
    pub fn number(&mut self, units: impl Iterator<Item = u16>) -> Fingerprint {
        let step = |hash: u64, unit: u16| hash.wrapping_mul(BASE).wrapping_add(unit.into());
        let hash = units.fold(0, step);
        let times = self.0.entry(hash).or_default();
        *times += 1;
        (hash, *times)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are those of the action, for the same texts.
    #[test]
    fn hashes_are_those_of_the_action() {
        let hashes = |text: &str| of_lines(&Source::written("a", text));
        assert_eq!(hashes(""), [(0xc129_715d_7a2b_c9a3, 1)]);
        assert_eq!(hashes("a\r\nb\r\tc\nd")[0], (0x2717_89c1_7abd_a88f, 1));
        let repeated = hashes(&"a\n".repeat(60));
        assert_eq!(repeated[1], (repeated[0].0, 2));
    }
}
