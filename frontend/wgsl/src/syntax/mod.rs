//! From text to a syntax tree.

pub(crate) mod ast;
mod builder;
mod conditions;
mod errors;
mod lexer;
pub(crate) mod operator;
mod token;
pub(crate) mod trivia;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/syntax/grammar.rs"
);

use shadelog_facts::{Facts, Symbol};

use crate::Host;
use crate::fault::Fault;
use ast::{Ast, Unit};
use builder::Builder;
use conditions::Conditions;
use lexer::Lexer;

/// Parses `source`, which starts at the offset `base`, into `ast`.
pub(crate) fn parse(
    source: &str,
    base: u32,
    ast: &mut Ast,
    facts: &mut Facts,
    host: &dyn Host,
) -> Result<Unit, Fault> {
    // About what large shaders need: growing copies, while room to spare costs pages.
    ast.exprs.reserve(source.len() / 8);
    ast.stmts.reserve(source.len() / 48);
    facts.expect_symbols(source.len().min(1 << 20) / 64);
    let names = ["if", "elif", "else"].map(|name| facts.symbol(name));
    let diagnostic = facts.symbol("diagnostic");
    let (disabled, faults) = Default::default();
    let mut lexer = Lexer::new(source, base, facts, ast.tokens);
    let conditions = Conditions {
        host,
        source,
        base,
        names,
        disabled,
        faults,
    };
    let mut builder = Builder::new(ast, conditions, diagnostic);
    let parsed = grammar::UnitParser::new().parse(&mut builder, &mut lexer);
    builder.ast.tokens = lexer.tokens;
    let Conditions {
        mut disabled,
        faults,
        ..
    } = builder.conditions;
    if let Some(fault) = faults.into_iter().next() {
        return Err(fault);
    }
    parsed.map_err(|error| errors::explain(error, source, base))?;
    disabled.sort_unstable_by_key(|span| span.start);
    disabled.dedup_by(|inner, outer| inner.end <= outer.end);
    Ok(Unit {
        items: builder.items,
        disabled,
        disabled_imports: builder.disabled_imports,
        comments: lexer.comments,
    })
}

/// The names in a stretch of text that has been parsed before.
pub(crate) fn names_in<'a>(text: &'a str, facts: &'a mut Facts) -> impl Iterator<Item = Symbol> {
    Lexer::new(text, 0, facts, 0)
        .map_while(Result::ok)
        .filter_map(|(_, token, _)| match token {
            token::Token::Ident(name) => Some(name),
            _ => None,
        })
}
