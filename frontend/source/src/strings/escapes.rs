//! From the text of a literal to its value.

use std::ops::Range;

use super::Language;
use crate::{Builder, Mapped};

/// Adds the value of the bytes `range` of a string in `file`, each escape tied to its place.
pub(super) fn unescape(out: &mut Builder, file: &Mapped, range: Range<usize>, language: Language) {
    let (text, mut at) = (&file.text()[..range.end], range.start);
    while let Some(found) = memchr::memchr(b'\\', &text.as_bytes()[at..]) {
        let start = at + found;
        out.copy(file, at..start);
        let (value, length) = escape(&text[start + 1..], language);
        at = start + 1 + length;
        if let Some(value) = value {
            out.escape(file, start..at, value.encode_utf8(&mut [0; 4]));
        }
    }
    out.copy(file, at..range.end);
}

/// What the escape whose backslash precedes `rest` stands for, and how much of `rest` it takes.
fn escape(rest: &str, language: Language) -> (Option<char>, usize) {
    let Some(first) = rest.chars().next() else {
        return (Some('\\'), 0);
    };
    // A surrogate has no place in WGSL but in a comment, where any character will do.
    let number = |skip: usize, radix: u32, most: usize| {
        let digits = rest[skip..]
            .chars()
            .take(most)
            .take_while(|c| c.is_digit(radix));
        let end = skip + digits.count();
        let value = u32::from_str_radix(&rest[skip..end], radix).ok();
        (value.and_then(char::from_u32).or(Some('\u{FFFD}')), end)
    };
    let simple = |value| (Some(value), first.len_utf8());
    match first {
        '\r' | '\n' if language == Language::Rust => {
            let blank = rest.trim_start_matches([' ', '\t', '\r', '\n']);
            (None, rest.len() - blank.len())
        }
        '\r' | '\n' => (None, if rest.starts_with("\r\n") { 2 } else { 1 }),
        'n' => simple('\n'),
        'r' => simple('\r'),
        't' => simple('\t'),
        'f' => simple('\x0C'),
        'v' => simple('\x0B'),
        'b' => simple('\x08'),
        '0' if language == Language::Rust => simple('\0'),
        '0'..='7' => number(0, 8, 3),
        'x' => number(1, 16, if language.is_c() { 8 } else { 2 }),
        'u' if rest.starts_with("u{") => {
            let (value, end) = number(2, 16, 8);
            (value, end + usize::from(rest[end..].starts_with('}')))
        }
        'u' => number(1, 16, 4),
        'U' if !language.is_script() => number(1, 16, 8),
        '\\' | '\'' | '"' => simple(first),
        _ if language == Language::Python => (Some('\\'), 0),
        _ => simple(first),
    }
}

/// The text that `language` makes of the number that is written `typed`, where that is certain.
pub(super) fn printed(typed: &str, language: Language) -> Option<String> {
    let digits = typed.replace(['_', '\'', ' '], "").to_ascii_lowercase();
    let (sign, digits) = digits
        .strip_prefix('-')
        .map_or(("", &*digits), |rest| ("-", rest));
    let whole = digits.trim_end_matches(['u', 'l']);
    let integer = match whole.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16).ok(),
        // A leading zero may mean octal.
        None if whole.len() > 1 && whole.starts_with('0') => None,
        None => whole.parse().ok(),
    };
    if let Some(integer) = integer {
        return Some(format!("{sign}{integer}"));
    }
    // Outside this range, each language has its own way with exponents.
    let float = digits
        .parse::<f64>()
        .ok()
        .filter(|_| digits.contains(['.', 'e']));
    let float = float.filter(|it| *it == 0.0 || (1e-4..1e15).contains(it))?;
    match language {
        Language::Python => Some(format!("{sign}{float:?}")),
        Language::Cpp | Language::Header => None,
        _ => Some(format!("{sign}{float}")),
    }
}
