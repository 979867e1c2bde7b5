//! Rust, by the compiler's own lexer.

use ra_ap_rustc_lexer::{FrontmatterAllowed, LiteralKind, TokenKind, tokenize};

use crate::strings::tokens::{Kind, Literal, Tokens};

pub(super) fn lex(tokens: &mut Tokens) {
    let (text, mut at) = (tokens.text, 0);
    for token in tokenize(text, FrontmatterAllowed::No) {
        let span = at..at + token.len as usize;
        at = span.end;
        match token.kind {
            TokenKind::Whitespace => {}
            TokenKind::LineComment { .. } | TokenKind::BlockComment { .. } => tokens.comment(span),
            TokenKind::Ident | TokenKind::RawIdent => tokens.push(Kind::Word, span),
            TokenKind::Literal { kind, suffix_start } => {
                let end = span.start + suffix_start as usize;
                let string = |open: usize, close: usize, is_raw| {
                    Kind::Text(Literal::new(span.start + open..end - close, is_raw).into())
                };
                let kind = match kind {
                    LiteralKind::Int { .. } | LiteralKind::Float { .. } => Kind::Number,
                    LiteralKind::Str { terminated: true } => string(1, 1, false),
                    LiteralKind::RawStr { n_hashes: Some(n) } => {
                        string(usize::from(n) + 2, usize::from(n) + 1, true)
                    }
                    _ => Kind::Other,
                };
                tokens.push(kind, span.start..end);
            }
            _ if span.len() == 1 => tokens.push_sign(span),
            _ => tokens.push(Kind::Other, span),
        }
    }
}
