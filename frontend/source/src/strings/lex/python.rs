//! Python, after the reference's chapter on lexical analysis.

use logos::Logos;

use crate::holes::field_length;
use crate::strings::tokens::{Bracket, Kind, Literal, Tokens};

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(utf8 = false, skip r"[ \t\f]+|\\\r?\n")]
enum Token {
    #[regex(r"[\r\n]")]
    Newline,
    #[regex(br"#[^\r\n]*", allow_greedy = true)]
    Comment,
    #[regex(br"[A-Za-z_\x80-\xFF][A-Za-z0-9_\x80-\xFF]*")]
    Word,
    #[regex(r"\.?[0-9]([0-9A-Za-z_.]|[eE][+-])*")]
    Number,
    #[regex(r#"[rRbBuUfFtT]{0,2}("|'|"""|''')"#)]
    Quote,
}

pub(super) fn lex(tokens: &mut Tokens) {
    let text = tokens.text;
    let mut lexer = Token::lexer(text.as_bytes());
    // The indentation of each `def` and `class` that is open.
    let mut scopes = Vec::new();
    let (mut line, mut statement, mut depth) = (0, None, 0_usize);
    while let Some(token) = lexer.next() {
        let span = lexer.span();
        let here = span.start..span.start;
        if statement.is_none() && !matches!(token, Ok(Token::Newline | Token::Comment)) {
            let indentation = span.start - line;
            while scopes.pop_if(|open| *open >= indentation).is_some() {
                tokens.push(Kind::Close, here.clone());
                tokens.push(Kind::End, here.clone());
            }
            statement = Some((tokens.len(), indentation));
        }
        match token {
            Ok(Token::Newline) => {
                line = span.end;
                if let Some((first, indentation)) = statement.take_if(|_| depth == 0) {
                    let word = tokens.at(first + usize::from(tokens.at(first) == "async"));
                    if matches!(word, "def" | "class") {
                        scopes.push(indentation);
                        tokens.push(Kind::Open(Bracket::Scope), here.clone());
                    }
                    tokens.push(Kind::End, here);
                }
            }
            Ok(Token::Comment) => tokens.comment(span),
            Ok(Token::Word) => tokens.push(Kind::Word, span),
            Ok(Token::Number) => tokens.push(Kind::Number, span),
            Ok(Token::Quote) => {
                let opening = &text[span.clone()];
                let quote = opening.trim_start_matches(char::is_alphabetic);
                let is_format = opening.contains(['f', 'F', 't', 'T']);
                let (length, is_closed) = content_length(lexer.remainder(), quote, is_format);
                lexer.bump(length + if is_closed { quote.len() } else { 0 });
                let mut literal =
                    Literal::new(span.end..span.end + length, opening.contains(['r', 'R']));
                literal.is_format = is_format;
                // A string that is a statement of its own is documentation.
                let is_first = statement.is_some_and(|(first, _)| first == tokens.len());
                let is_text = is_closed && !is_first && !opening.contains(['b', 'B']);
                let kind = if is_text {
                    Kind::Text(literal.into())
                } else {
                    Kind::Other
                };
                tokens.push(kind, lexer.span());
            }
            Err(()) if text.get(span.clone()).is_some() => {
                match lexer.slice() {
                    b"(" | b"[" | b"{" => depth += 1,
                    b")" | b"]" | b"}" => depth = depth.saturating_sub(1),
                    _ => {}
                }
                tokens.push_sign(span);
            }
            Err(()) => {}
        }
    }
}

/// How far the string that `quote` has opened reaches into `rest`, and whether it is closed there.
fn content_length(rest: &[u8], quote: &str, has_fields: bool) -> (usize, bool) {
    let mut at = 0;
    while let Some(ahead) = rest.get(at..) {
        at += match ahead {
            _ if ahead.starts_with(quote.as_bytes()) => return (at, true),
            [b'\n', ..] if quote.len() == 1 => return (at, false),
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', b'{', ..] => 1,
            [b'\\', ..] | [b'{', b'{', ..] => 2,
            // A field may hold the same quotes.
            [b'{', ..] if has_fields => field_length(ahead).unwrap_or(ahead.len()),
            _ => 1,
        };
    }
    (rest.len(), false)
}
