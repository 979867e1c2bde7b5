//! The patterns of `match`, which Soufflé reads in the syntax of ECMAScript.

use std::fmt::Write;
use std::str::Chars;

use regex_lite::Regex;

/// A pattern that has to match a whole text.
pub fn whole_match(pattern: &str) -> Result<Regex, regex_lite::Error> {
    let pattern = translate(pattern);
    // On its own first, or `a)(b` would pass.
    Regex::new(&pattern)?;
    Regex::new(&format!(r"\A(?:{pattern})\z"))
}

/// A pattern that may match any part of a text.
pub fn search(pattern: &str) -> Result<Regex, regex_lite::Error> {
    Regex::new(&translate(pattern))
}

/// Spells out whatever the library would read in another way.
fn translate(pattern: &str) -> String {
    let (mut out, mut chars) = (String::new(), pattern.chars());
    while let Some(c) = chars.next() {
        match c {
            '\\' => _ = escape(&mut chars, &mut out, false),
            '.' => out += r"[^\n\r]",
            '[' => class(&mut chars, &mut out),
            other => out.push(other),
        }
    }
    out
}

/// Translates from after a `[` to its `]`.
fn class(chars: &mut Chars, out: &mut String) {
    let negated = skip(chars, "^");
    if skip(chars, "]") {
        return *out += if negated { r"[\s\S]" } else { r"[^\s\S]" };
    }
    *out += if negated { "[^" } else { "[" };
    // Whether the last item is one character that a `-` can start a range from, or such a `-`.
    let (mut starts_range, mut in_range) = (false, false);
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        let is_one = match c {
            ']' => return out.push(']'),
            '-' if starts_range && !rest.starts_with(']') => {
                out.push('-');
                (starts_range, in_range) = (false, true);
                continue;
            }
            '\\' => escape(chars, out, true),
            '[' if skip(chars, ":") => {
                // Without its end, the class is left open and so invalid.
                let (name, after) = rest.split_once(":]").unwrap_or_default();
                _ = write!(out, "[{name}:]");
                *chars = after.chars();
                false
            }
            other => literal(other, out),
        };
        (starts_range, in_range) = (is_one && !in_range, false);
    }
}

/// Translates what follows a backslash, and says whether it is one character.
fn escape(chars: &mut Chars, out: &mut String, in_class: bool) -> bool {
    let Some(c) = chars.next() else {
        out.push('\\');
        return false;
    };
    match c {
        'b' if in_class => literal('\x08', out),
        '0' => literal('\0', out),
        'c' => literal(
            chars
                .next()
                .map_or('c', |letter| char::from(letter as u8 % 32)),
            out,
        ),
        'x' | 'u' => {
            out.extend(['\\', c]);
            out.extend(chars.take(if c == 'x' { 2 } else { 4 }));
            true
        }
        'f' | 'n' | 'r' | 't' | 'v' | 'b' | 'B' | 'd' | 'D' | 's' | 'S' | 'w' | 'W' | '1'..='9' => {
            out.extend(['\\', c]);
            "fnrtv".contains(c)
        }
        other => literal(other, out),
    }
}

fn literal(c: char, out: &mut String) -> bool {
    write!(out, r"\x{{{:x}}}", u32::from(c)).is_ok()
}

fn skip(chars: &mut Chars, prefix: &str) -> bool {
    let rest = chars.as_str().strip_prefix(prefix);
    rest.map(|rest| *chars = rest.chars()).is_some()
}
