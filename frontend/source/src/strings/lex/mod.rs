//! A lexer for each host language.

mod cpp;
mod html;
mod javascript;
mod python;
mod rust;

use super::Language;
use super::tokens::Tokens;

pub(super) fn lex(language: Language, text: &str) -> Tokens<'_> {
    let mut tokens = Tokens::new(language, text);
    match language {
        Language::JavaScript => javascript::lex(&mut tokens, 0..text.len(), true),
        Language::TypeScript => javascript::lex(&mut tokens, 0..text.len(), false),
        Language::Html => html::lex(&mut tokens),
        Language::Rust => rust::lex(&mut tokens),
        Language::Python => python::lex(&mut tokens),
        Language::Cpp | Language::Header => cpp::lex(&mut tokens),
    }
    tokens
}
