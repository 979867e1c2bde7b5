//! Words for syntax errors.

use lalrpop_util::ParseError;

use super::context::DIRECTIVES;
use super::token::{Flaw, Token};
use super::{Failure, Lexeme};
use crate::{Diagnostic, Span};

/// The help for those who write `not`.
pub const NEGATION: &str = "negate with `!`";

pub fn describe(file: u32, text: &str, lexemes: &[Lexeme], failure: Failure) -> Diagnostic {
    let ((start, token, end), expected) = match failure {
        ParseError::User { error } => return *error,
        ParseError::UnrecognizedToken { token, expected } => (token, expected),
        ParseError::ExtraToken { token } => (token, Vec::new()),
        ParseError::InvalidToken { location } => (
            (location, Token::Flawed(Flaw::Character), location),
            Vec::new(),
        ),
        ParseError::UnrecognizedEof { location, expected } => {
            let start = lexemes.last().map_or(location, |last| last.0);
            let message = format!("expected {} after this", alternatives(&expected));
            return Diagnostic::error(
                Span {
                    file,
                    start,
                    end: location,
                },
                message,
            );
        }
    };
    let span = Span {
        file,
        start,
        end: text.ceil_char_boundary(end as usize) as u32,
    };
    let found = &text[span.range()];
    let expects = |what: &str| expected.iter().any(|name| name.trim_matches('"') == what);
    let previous = lexemes[..lexemes.partition_point(|lexeme| lexeme.0 < start)].last();
    match token {
        Token::Flawed(flaw) => flawed(flaw, span, found),
        Token::LessOrEqual if expects(":-") => Diagnostic::unsupported(span, "subsumption"),
        _ => {
            let message = format!("expected {}, found `{found}`", alternatives(&expected));
            let error = Diagnostic::error(span, message);
            match (token, previous) {
                (Token::Equal, Some((_, Token::Equal, _))) => {
                    error.help("compare with a single `=`")
                }
                (Token::BitAnd, Some((_, Token::BitAnd, _))) => error.help("`,` means \"and\""),
                (Token::Name(_), Some((_, Token::Name("not"), _))) => error.help(NEGATION),
                (Token::Bar, _) if expects(";") => error.help("`;` means \"or\""),
                (_, Some(&(start, _, end)))
                    if expects(".") && text[end as usize..span.start as usize].contains('\n') =>
                {
                    error.related(
                        Span { file, start, end },
                        "is a `.` or a `,` missing after this?",
                    )
                }
                _ => error,
            }
        }
    }
}

fn flawed(flaw: Flaw, span: Span, found: &str) -> Diagnostic {
    let error = |message: &str| Diagnostic::error(span, message);
    let opening = |length, message: &str| {
        Diagnostic::error(
            Span {
                end: span.start + length,
                ..span
            },
            message,
        )
    };
    match flaw {
        Flaw::Character if found == "'" => {
            error("unexpected `'`").help("strings take double quotes")
        }
        Flaw::Character => error(&format!("unexpected character `{}`", found.escape_debug())),
        Flaw::Functor => Diagnostic::unsupported(span, "user-defined functors"),
        Flaw::Range => error("this number does not fit in 32 bits"),
        Flaw::Escape => error("this string has an unknown escape")
            .help(r#"the escapes are \" \' \\ \a \b \f \n \r \t and \v"#),
        Flaw::OpenString => opening(1, "this string is not closed on its line"),
        Flaw::OpenComment => opening(2, "this comment is never closed"),
        Flaw::OpenAnnotation => error("this annotation is empty or never closed"),
        Flaw::UnknownDirective => {
            error(&format!("unknown directive `{found}`")).suggest(&found[1..], DIRECTIVES)
        }
        Flaw::Unsupported(feature) => Diagnostic::unsupported(span, feature),
    }
}

/// The tokens that could come next, with whole families named at once.
fn alternatives(expected: &[String]) -> String {
    let names: Vec<&str> = expected.iter().map(|name| name.trim_matches('"')).collect();
    if names.contains(&".decl") {
        return "a declaration or a rule".into();
    }
    if names.contains(&"_") {
        return if names.contains(&"!") {
            "an atom or a value"
        } else {
            "a value"
        }
        .into();
    }
    let operator = names.contains(&"+");
    let punctuation = [",", ";", ".", ")", "]", "}", ":"];
    let mut words: Vec<String> = names
        .iter()
        .filter(|name| !operator || punctuation.contains(name))
        .filter(|&&name| name != "count")
        .map(|name| {
            if name.contains(' ') {
                name.to_string()
            } else {
                format!("`{name}`")
            }
        })
        .chain(operator.then(|| "an operator".into()))
        .collect();
    match words.pop() {
        None => "nothing more".into(),
        Some(last) if words.is_empty() => last,
        Some(last) => format!("{} or {last}", words.join(", ")),
    }
}
