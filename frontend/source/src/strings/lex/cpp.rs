//! C and C++, as the standard's preprocessing tokens.

use logos::{Lexer, Logos};
use memchr::memmem;

use crate::strings::tokens::{Kind, Literal, Tokens};

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(utf8 = false, skip r"[ \t\f\r]+|\\\r?\n")]
enum Token {
    #[token("\n")]
    Newline,
    #[token("//", |lexer| _ = until(lexer, b"\n"))]
    #[token("/*", |lexer| _ = through(lexer, b"*/"))]
    Comment,
    #[regex(br"[A-Za-z_$\x80-\xFF][A-Za-z0-9_$\x80-\xFF]*")]
    Word,
    #[regex(r"\.?[0-9]([0-9A-Za-z_.]|'[0-9A-Za-z]|[eEpP][+-])*")]
    Number,
    #[regex(r#"(u8|u|U|L)?["']"#)]
    Quote,
    #[regex(r#"(u8|u|U|L)?R""#)]
    RawQuote,
}

/// Extends the token up to `end`, or over all that is left.
fn until(lexer: &mut Lexer<Token>, end: &[u8]) -> bool {
    let found = memmem::find(lexer.remainder(), end);
    lexer.bump(found.unwrap_or(lexer.remainder().len()));
    found.is_some()
}

fn through(lexer: &mut Lexer<Token>, end: &[u8]) -> bool {
    let is_found = until(lexer, end);
    lexer.bump(if is_found { end.len() } else { 0 });
    is_found
}

pub(super) fn lex(tokens: &mut Tokens) {
    let text = tokens.text;
    let (mut lexer, mut in_directive) = (Token::lexer(text.as_bytes()), false);
    while let Some(token) = lexer.next() {
        let span = lexer.span();
        match token {
            Ok(Token::Newline) if std::mem::take(&mut in_directive) => tokens.push(Kind::End, span),
            Ok(Token::Newline) => {}
            Ok(Token::Comment) => tokens.comment(span),
            Ok(Token::Word) => tokens.push(Kind::Word, span),
            Ok(Token::Number) => tokens.push(Kind::Number, span),
            Ok(quote @ (Token::Quote | Token::RawQuote)) => {
                let read = if quote == Token::Quote { quoted } else { raw };
                let kind = read(&mut lexer).map_or(Kind::Other, |it| Kind::Text(it.into()));
                // The suffix of `"…"sv` is no macro.
                let suffix = lexer
                    .remainder()
                    .iter()
                    .take_while(|b| b.is_ascii_lowercase());
                lexer.bump(suffix.count());
                tokens.push(kind, lexer.span());
            }
            Err(()) if text.get(span.clone()).is_some() => {
                in_directive |= lexer.slice() == b"#";
                tokens.push_sign(span);
            }
            Err(()) => {}
        }
    }
}

/// Reads on to the closing quote. A character, or a string that its line ends, is no literal.
fn quoted(lexer: &mut Lexer<Token>) -> Option<Literal> {
    let (start, quote) = (lexer.span().end, *lexer.slice().last()?);
    loop {
        match *lexer.remainder() {
            [] | [b'\n', ..] => return None,
            [b'\\', b'\r', b'\n', ..] => lexer.bump(3),
            [b'\\', _, ..] => lexer.bump(2),
            [byte, ..] => {
                lexer.bump(1);
                if byte == quote {
                    let content = start..lexer.span().end - 1;
                    return (quote == b'"').then(|| Literal::new(content, false));
                }
            }
        }
    }
}

fn raw(lexer: &mut Lexer<Token>) -> Option<Literal> {
    const LONGEST_DELIMITER: usize = 16;
    let rest = lexer.remainder();
    let length = (rest.iter().take(LONGEST_DELIMITER + 1)).position(|&byte| byte == b'(')?;
    let (delimiter, start) = (&rest[..length], lexer.span().end + length + 1);
    let end = [b")", delimiter, b"\""].concat();
    lexer.bump(length + 1);
    through(lexer, &end).then(|| Literal {
        is_tagged: delimiter.eq_ignore_ascii_case(b"wgsl"),
        ..Literal::new(start..lexer.span().end - end.len(), true)
    })
}
