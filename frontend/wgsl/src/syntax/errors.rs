//! Puts the parser's errors into words.

use lalrpop_util::ParseError;

use super::token::Token;
use crate::span::{Fault, Span, excerpt};

/// Terminals that may start each kind of phrase; the first shows that the phrase is expected.
const PHRASES: [(&str, &str); 4] = [
    (
        "a declaration",
        "struct alias fn var const override const_assert enable diagnostic import @name @name( { ; name",
    ),
    (
        "a statement",
        "discard if switch loop for while break continue continuing return var let const const_assert _ { ; @name @name( number true false ( - ! ~ * & name",
    ),
    ("an expression", "number true false ( - ! ~ * & name"),
    ("an operator", "operator - * & . [ ( :: < +="),
];

pub(super) fn explain(error: ParseError<u32, Token, Box<Fault>>, source: &str, base: u32) -> Fault {
    let at = |offset: u32| (offset - base) as usize;
    let (span, found, expected) = match error {
        ParseError::User { error } => return *error,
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
    let expected = describe(&expected);
    let fault = Fault::new(span, format!("expected {expected}, found {found}"));
    let before = source[..at(span.start)].trim_end();
    if expected.contains("`;`") && source[before.len()..at(span.start)].contains('\n') {
        return fault.help("the line before may lack its `;`");
    }
    fault
}

/// The terminals as a short list, with those that start a phrase named by the phrase.
fn describe(terminals: &[String]) -> String {
    let mut left: Vec<_> = terminals
        .iter()
        .map(|terminal| terminal.trim_matches('"'))
        .collect();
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
