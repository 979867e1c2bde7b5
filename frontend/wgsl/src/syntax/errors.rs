//! Puts the parser's errors into words.

use lalrpop_util::ParseError;

use super::recovery::Error;
use super::token::Token;
use super::trivia::is_line_break;
use crate::fault::{Fault, excerpt};
use crate::span::Span;

/// Terminals that may start each kind of phrase; the first shows that the phrase is expected.
const PHRASES: [(&str, &str); 5] = [
    (
        "a declaration",
        "struct alias fn var const override const_assert enable diagnostic import @name @name( { ; name",
    ),
    (
        "a statement",
        "discard if switch loop for while break continue continuing return var let const const_assert _ { ; @name @name( number string true false ( - ! ~ * & name",
    ),
    ("an expression", "number string true false ( - ! ~ * & name"),
    ("an operator", "operator - * & . [ ( +="),
    ("an assignment or a call", "+= ++ = . [ ("),
];

const DECLARATION: &str = "a declaration starts with a keyword, as in `var x: f32` or `fn f()`";

/// The punctuation among what could stand at the place of `error`.
pub(super) fn expected(error: &Error) -> Vec<Token> {
    let (ParseError::UnrecognizedToken { expected, .. }
    | ParseError::UnrecognizedEof { expected, .. }) = error
    else {
        return Vec::new();
    };
    let token = |terminal: &String| match terminal.trim_matches('"') {
        ";" => Some(Token::Semicolon),
        "," => Some(Token::Comma),
        "{" => Some(Token::OpenBrace),
        _ => None,
    };
    expected.iter().filter_map(token).collect()
}

pub(super) fn explain(error: Error, source: &str, base: u32) -> Fault {
    let at = |offset: u32| (offset - base) as usize;
    let (span, found, expected) = match error {
        ParseError::User { error } => return *error,
        ParseError::UnrecognizedToken {
            token: (start, Token::Invalid, end),
            ..
        } => return stray_character(Span::new(start, end), &source[at(start)..]),
        ParseError::UnrecognizedToken {
            token: (start, _, end),
            expected,
        } => (
            Span::new(start, end),
            format!("`{}`", excerpt(&source[at(start)..at(end)])),
            expected,
        ),
        ParseError::UnrecognizedEof { location, expected } => {
            let end = location.max(base);
            (
                Span::new(end, end),
                "the end of the file".to_owned(),
                expected,
            )
        }
        ParseError::InvalidToken { location: start }
        | ParseError::ExtraToken { token: (start, ..) } => {
            return Fault::new(Span::new(start, start), "unexpected text");
        }
    };
    let expected: Vec<_> = (expected.iter().map(|word| word.trim_matches('"')))
        .filter(|word| !matches!(*word, "unknown" | "skipped"))
        .collect();
    let (before, text) = (
        source[..at(span.start)].trim_end(),
        &source[at(span.start)..at(span.end)],
    );
    let wants = |terminal| expected.contains(&terminal);
    if text == "<" && wants("<") {
        return Fault::new(span, "this `<` has no matching `>`");
    }
    // Any name at module scope is first taken for `public` or `private`.
    let word = before
        .rsplit(|c| !unicode_ident::is_xid_continue(c))
        .next()
        .unwrap_or_default();
    if wants("struct") && !wants(";") && !wants("{") && !matches!(word, "" | "public" | "private") {
        let end = base + before.len() as u32;
        return stray_word(Span::new(end - word.len() as u32, end), word);
    }
    let fault = Fault::new(
        span,
        format!("expected {}, found {found}", describe(&expected)),
    );
    let is_on_new_line = source[before.len()..at(span.start)].contains(is_line_break);
    let help = match text {
        "" | "fn" | "struct" if wants("discard") => "a block above may lack its `}`",
        "let" if wants("struct") => "outside a function, write `const`",
        ";" if wants("}") && wants(",") => "the members of a struct end with `,`",
        "[" if wants("=") && wants(";") => "an array's type is written `array<f32, 4>`",
        "++" | "--" => "this stands only after a variable, as a statement of its own",
        _ if wants(";") && !wants("a name") && is_on_new_line => "the line before may lack its `;`",
        _ if wants("+=") && text.starts_with(char::is_alphabetic) => DECLARATION,
        _ if expected == ["a name"] && Token::keyword(text).is_some() => {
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

/// The terminals as a short list, with those that start a phrase named by the phrase.
fn describe(terminals: &[&str]) -> String {
    let mut left = terminals.to_vec();
    // What may follow any name, or come before any block, is seldom what is missing.
    left.retain(|&terminal| match terminal {
        "<" | "::" | "else" => terminals.len() == 1,
        "@name" => !terminals.contains(&"{"),
        _ => true,
    });
    let last_word = |terminal: &&str| terminal.rsplit(' ').next().unwrap_or_default().to_owned();
    let mut phrases = Vec::new();
    for (phrase, starts) in PHRASES {
        let starts: Vec<_> = starts.split(' ').collect();
        if left.iter().any(|terminal| last_word(terminal) == starts[0]) {
            left.retain(|terminal| !starts.contains(&last_word(terminal).as_str()));
            phrases.push(phrase.to_owned());
        }
    }
    let mut words: Vec<_> = (left.into_iter().filter(|&terminal| terminal != "@name("))
        .map(|terminal| match terminal {
            "@name" => "an attribute".to_owned(),
            _ if terminal.contains(' ') => terminal.to_owned(),
            _ => format!("`{terminal}`"),
        })
        .collect();
    words.append(&mut phrases);
    match words.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
        None => "the end of the file".to_owned(),
    }
}
