//! The words of the language.

use std::borrow::Cow;

use logos::{FilterResult, Lexer, Logos};

use super::Numeral;
use crate::operator::Operator;
use crate::program::Direction;

#[derive(Clone, Debug, PartialEq, Logos)]
#[logos(error = Flaw)]
#[logos(skip r"[ \t\r\n\f\x0b\u{feff}]+")]
pub enum Token<'s> {
    #[regex(r"[A-Za-z_?][A-Za-z0-9_?]*")]
    Name(&'s str),
    #[regex(r"\$[A-Za-z_?][A-Za-z0-9_?]*(\.[A-Za-z_?][A-Za-z0-9_?]*)*", |lexer| &lexer.slice()[1..])]
    Branch(&'s str),
    #[regex("([0-9]+|0x[0-9a-fA-F]+|0b[01]+)u?", |lexer| integer(lexer.slice()))]
    #[regex(r"[0-9]+\.[0-9]+", |lexer| float(lexer.slice()))]
    #[regex(r"[0-9]+\.[0-9]+\.[0-9]+\.[0-9]+", |lexer| address(lexer.slice()))]
    Number(Numeral),
    #[token("\"", string)]
    String(Cow<'s, str>),
    /// The text of a `///` line. Other comments are skipped.
    #[token("//", line_comment)]
    #[token("/*", block_comment)]
    Doc(&'s str),
    #[token("@[")]
    #[token("@![")]
    Annotation,

    #[token("nil")]
    Nil,
    #[token("true")]
    True,
    #[token("false")]
    False,
    #[token("band")]
    #[token("&")]
    BitAnd,
    #[token("bor")]
    BitOr,
    #[token("bxor")]
    BitXor,
    #[token("bnot")]
    #[token("~")]
    BitNot,
    #[token("bshl", |_| Operator::ShiftLeft)]
    #[token("bshr", |_| Operator::ShiftRight)]
    #[token("bshru", |_| Operator::ShiftRightUnsigned)]
    Shift(Operator),
    #[token("land")]
    And,
    #[token("lor")]
    Or,
    #[token("lxor")]
    Xor,
    #[token("lnot")]
    Not,
    #[token("_", priority = 3)]
    Wildcard,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token(":")]
    Colon,
    #[token(".")]
    Dot,
    #[token(":-")]
    If,
    #[token("<:")]
    Subtype,
    #[token("|")]
    Bar,
    #[token("!")]
    Bang,
    #[token("=")]
    Equal,
    #[token("!=")]
    NotEqual,
    #[token("<")]
    Less,
    #[token("<=")]
    LessOrEqual,
    #[token(">")]
    Greater,
    #[token(">=")]
    GreaterOrEqual,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token("%")]
    Percent,
    #[token("^")]
    Caret,

    /// Something that no rule of the grammar takes, with the reason.
    #[token("$", |_| Flaw::Unsupported("counters (`$`)"))]
    #[regex("@[A-Za-z_]+", |_| Flaw::Functor)]
    #[token("choice-domain", |_| Flaw::Unsupported("choice domains"))]
    #[token("#", preprocessor)]
    Flawed(Flaw),

    // Names that their neighbours turn into keywords.
    Decl,
    Type,
    /// `.number_type` or `.symbol_type`, with the primitive.
    OldType(&'static str),
    Functor,
    Comp,
    Init,
    Override,
    Const,
    Plan,
    Pragma,
    Directive(Direction),
    Qualifier(&'s str),
    Count,
    Aggregate(Operator),

    // The first token tells the parser what to read.
    StartFile,
    StartBody,
}

/// Why some text is not a token.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Flaw {
    #[default]
    Character,
    /// `.functor` or `@name`, unless the host provides it.
    Functor,
    Range,
    Escape,
    OpenString,
    OpenComment,
    OpenAnnotation,
    UnknownDirective,
    Unsupported(&'static str),
}

fn integer(text: &str) -> Result<Numeral, Flaw> {
    let digits = text.trim_end_matches('u');
    let bits = match digits.split_at_checked(2) {
        Some(("0x", rest)) => u32::from_str_radix(rest, 16),
        Some(("0b", rest)) => u32::from_str_radix(rest, 2),
        _ if digits == text => return text.parse().map(Numeral::Whole).or(Err(Flaw::Range)),
        _ => digits.parse(),
    };
    let numeral = if digits == text {
        Numeral::Bits
    } else {
        Numeral::Unsigned
    };
    bits.map(numeral).or(Err(Flaw::Range))
}

fn float(text: &str) -> Result<Numeral, Flaw> {
    let finite = text.parse().ok().filter(|float: &f32| float.is_finite());
    finite.map(Numeral::Float).ok_or(Flaw::Range)
}

/// Four bytes, written as in an IP address.
fn address(text: &str) -> Result<Numeral, Flaw> {
    let append = |bits: u32, byte: &str| Some(bits << 8 | u32::from(byte.parse::<u8>().ok()?));
    let bits = text.split('.').try_fold(0, append);
    bits.map(Numeral::Bits).ok_or(Flaw::Range)
}

fn string<'s>(lexer: &mut Lexer<'s, Token<'s>>) -> Result<Cow<'s, str>, Flaw> {
    let rest = lexer.remainder();
    let mut escaped = false;
    let end = rest.find(|c| {
        let ends = c == '\n' || (c == '"' && !escaped);
        escaped = c == '\\' && !escaped;
        ends
    });
    let raw = &rest[..end.unwrap_or(rest.len())];
    lexer.bump(raw.len());
    if !lexer.remainder().starts_with('"') {
        return Err(Flaw::OpenString);
    }
    lexer.bump(1);
    if raw.contains('\\') {
        unescape(raw).map(Cow::Owned)
    } else {
        Ok(Cow::Borrowed(raw))
    }
}

const ESCAPES: [(char, char); 10] = [
    ('"', '"'),
    ('\\', '\\'),
    ('a', '\x07'),
    ('b', '\x08'),
    ('f', '\x0c'),
    ('n', '\n'),
    ('r', '\r'),
    ('t', '\t'),
    ('v', '\x0b'),
    ('\'', '\''),
];

fn unescape(raw: &str) -> Result<String, Flaw> {
    let mut text = String::with_capacity(raw.len());
    let mut chars = raw.chars();
    while let Some(mut c) = chars.next() {
        if c == '\\' {
            let letter = chars.next();
            c = ESCAPES
                .iter()
                .find(|escape| Some(escape.0) == letter)
                .ok_or(Flaw::Escape)?
                .1;
        }
        text.push(c);
    }
    Ok(text)
}

/// `text` as a string constant of the language.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match ESCAPES.iter().find(|escape| escape.1 == c && c != '\'') {
            Some(&(letter, _)) => quoted.extend(['\\', letter]),
            None => quoted.push(c),
        }
    }
    quoted + "\""
}

fn rest_of_line<'s>(lexer: &mut Lexer<'s, Token<'s>>) -> &'s str {
    let line = lexer
        .remainder()
        .split(['\n', '\r'])
        .next()
        .unwrap_or_default();
    lexer.bump(line.len());
    line
}

fn line_comment<'s>(lexer: &mut Lexer<'s, Token<'s>>) -> FilterResult<&'s str, Flaw> {
    match rest_of_line(lexer).strip_prefix('/') {
        Some(doc) => FilterResult::Emit(doc.strip_prefix(' ').unwrap_or(doc).trim_end()),
        None => FilterResult::Skip,
    }
}

fn block_comment<'s>(lexer: &mut Lexer<'s, Token<'s>>) -> FilterResult<&'s str, Flaw> {
    let rest = lexer.remainder();
    let end = rest.find("*/");
    lexer.bump(end.map_or(rest.len(), |end| end + 2));
    end.map_or(FilterResult::Error(Flaw::OpenComment), |_| {
        FilterResult::Skip
    })
}

fn preprocessor<'s>(lexer: &mut Lexer<'s, Token<'s>>) -> Flaw {
    rest_of_line(lexer);
    Flaw::Unsupported("C preprocessor")
}
