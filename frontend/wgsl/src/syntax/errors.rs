//! Puts the parser's errors into words.

use super::operator::BinaryOp;
use super::token::Token;
use super::trivia::is_line_break;
use crate::fault::{Fault, excerpt};
use crate::span::Span;

const DECLARATION: &str = "a declaration starts with a keyword, as in `var x: f32` or `fn f()`";

/// Why the parser has stopped.
pub(super) enum Error {
    Unexpected {
        found: Token,
        span: Span,
        expected: Vec<Expected>,
    },
    TooDeep(Box<Fault>),
}

/// Something that could have stood where the parser stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expected {
    Token(Token),
    Name,
    Type,
    Expression,
    Operator,
    Assignment,
    Statement,
    Declaration,
    /// A declaration, after a word that was taken for `public` or `private`.
    DeclarationAfter(Span),
}

impl Expected {
    fn words(self) -> Option<String> {
        let phrase = match self {
            Self::Token(token) => return token.spelling().map(|it| format!("`{it}`")),
            Self::Name => "a name",
            Self::Type => "a type",
            Self::Expression => "an expression",
            Self::Operator => "an operator",
            Self::Assignment => "an assignment or a call",
            Self::Statement => "a statement",
            Self::Declaration | Self::DeclarationAfter(_) => "a declaration",
        };
        Some(phrase.to_owned())
    }
}

pub(super) fn explain(error: &Error, source: &str, base: u32) -> Fault {
    let (found, span, expected) = match error {
        Error::Unexpected {
            found,
            span,
            expected,
        } => (*found, *span, expected),
        Error::TooDeep(fault) => return Fault::clone(fault),
    };
    let at = |offset: u32| (offset - base) as usize;
    let text_of = |span: Span| &source[at(span.start)..at(span.end)];
    let (before, text) = (source[..at(span.start)].trim_end(), text_of(span));
    let wants = |token| expected.contains(&Expected::Token(token));
    let wants_phrase = |phrase| expected.contains(&phrase);
    match (found, expected.last()) {
        (Token::Invalid, _) => return stray_character(span, &source[at(span.start)..]),
        (Token::Operator(BinaryOp::Less), _)
            if before.ends_with(unicode_ident::is_xid_continue)
                && !wants_phrase(Expected::Expression) =>
        {
            return Fault::new(span, "this `<` has no matching `>`");
        }
        (_, Some(&Expected::DeclarationAfter(word)))
            if !matches!(text_of(word), "public" | "private") =>
        {
            return stray_word(word, text_of(word));
        }
        _ => {}
    }
    let shown = match found {
        Token::End => "the end of the file".to_owned(),
        _ => format!("`{}`", excerpt(text)),
    };
    let message = format!("expected {}, found {shown}", describe(expected));
    let fault = Fault::new(span, message);
    let is_on_new_line = source[before.len()..at(span.start)].contains(is_line_break);
    let help = match text {
        "" | "fn" | "struct" if wants_phrase(Expected::Statement) => {
            "a block above may lack its `}`"
        }
        "let" if wants_phrase(Expected::Declaration) => "outside a function, write `const`",
        ";" if wants(Token::CloseBrace) && wants(Token::Comma) => {
            "the members of a struct end with `,`"
        }
        "[" if wants(Token::Equals) && wants(Token::Semicolon) => {
            "an array's type is written `array<f32, 4>`"
        }
        "++" | "--" => "this stands only after a variable, as a statement of its own",
        _ if wants(Token::Semicolon) && !wants_phrase(Expected::Expression) && is_on_new_line => {
            "the line before may lack its `;`"
        }
        _ if wants_phrase(Expected::Assignment) && text.starts_with(char::is_alphabetic) => {
            DECLARATION
        }
        _ if expected.last() == Some(&Expected::Name) && Token::keyword(text).is_some() => {
            "a keyword cannot be a name"
        }
        _ => return fault,
    };
    fault.help(help)
}

/// The error for the character that `text` starts with.
fn stray_character(span: Span, text: &str) -> Fault {
    let shown = match text.chars().next().unwrap_or_default() {
        '@' => return Fault::new(span, "expected the name of an attribute after `@`"),
        c if c.is_ascii_graphic() || c.is_alphanumeric() => format!("`{c}`"),
        c => format!("U+{:04X}", u32::from(c)),
    };
    let fault = Fault::new(span, format!("unexpected character {shown}"));
    if text.starts_with('?') {
        return fault.help("WGSL has no `?:`: write `select(if_false, if_true, condition)`");
    }
    fault
}

/// The error for a name that stands where a declaration should start.
pub(super) fn stray_word(span: Span, word: &str) -> Fault {
    let keywords = [
        "alias",
        "const",
        "const_assert",
        "diagnostic",
        "enable",
        "fn",
        "import",
        "override",
        "requires",
        "struct",
        "var",
    ];
    let message = format!("expected a declaration, found `{}`", excerpt(word));
    Fault::new(span, message)
        .help(DECLARATION)
        .suggest(word, keywords)
}

/// Tokens first, then phrases.
fn describe(expected: &[Expected]) -> String {
    let mut sorted = expected.to_vec();
    sorted.sort_by_key(|it| !matches!(it, Expected::Token(_)));
    sorted.dedup();
    let words: Vec<_> = sorted.into_iter().filter_map(Expected::words).collect();
    match words.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}
