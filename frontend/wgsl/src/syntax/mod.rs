//! From text to a syntax tree.

pub(crate) mod ast;
mod builder;
mod conditions;
mod errors;
pub(crate) mod holes;
pub(crate) mod lexer;
pub(crate) mod operator;
mod parser;
mod recent;
mod recovery;
pub(crate) mod token;
pub(crate) mod trivia;

use shadelog_facts::{Facts, HOLE, Symbol};

use crate::Host;
use crate::fault::Fault;
use ast::{Ast, Unit};
use builder::Builder;
use conditions::Conditions;
use holes::Holes;
use lexer::Lexer;
use parser::Tokens;
use token::Token;

/// Parses `source`, which starts at the offset `base`, into `ast`. Only text that cannot be read to
/// its end gives no unit.
pub(crate) fn parse(
    source: &str,
    base: u32,
    ast: &mut Ast,
    facts: &mut Facts,
    host: &dyn Host,
) -> Result<Unit, Vec<Fault>> {
    // About what large shaders need: growing copies, while room to spare costs pages.
    ast.exprs.reserve(source.len() / 8);
    ast.stmts.reserve(source.len() / 48);
    facts.expect_symbols(source.len().min(1 << 20) / 64);
    let file = File {
        source,
        base,
        host,
        conditions: ["if", "elif", "else"].map(|name| facts.symbol(name)),
        diagnostic: facts.symbol("diagnostic"),
    };
    let (earlier, breaches) = (ast.tokens, ast.breaches.len());
    let mut lexer = Lexer::new(source, base, facts, earlier);
    let has_holes = !source.is_ascii() && source.contains(HOLE);
    if !has_holes
        && let Ok(unit) = file.parse(ast, &mut |next| lexer.read(next))
        && lexer.fault.is_none()
    {
        ast.tokens = lexer.tokens;
        let comments = lexer.comments;
        return Ok(Unit { comments, ..unit });
    }
    ast.breaches.truncate(breaches);
    let mut lexer = Lexer::new(source, base, facts, earlier);
    let tokens = lexer.all();
    if let Some(fault) = lexer.fault {
        return Err(vec![*fault]);
    }
    let (count, comments) = (lexer.tokens, lexer.comments);
    let (tokens, mut holes) = match has_holes {
        true => holes::rewrite(tokens, (source, base), facts),
        false => (tokens, Holes::default()),
    };
    let probe = |tokens: Tokens| file.parse(&mut Ast::default(), tokens).map(drop);
    let is_excused = |fault: &Fault| has_holes && holes::excuses(fault, (source, base));
    let (mut tokens, mut faults) = recovery::repair(tokens, (source, base), probe, is_excused)?;
    for fault in faults.extract_if(.., |fault| is_excused(fault)) {
        holes.dropped.push(fault.skipped.unwrap_or(fault.span));
        (holes.may_declare, holes.may_name_anything) = (true, true);
    }
    let unit = file.parse(ast, &mut |next| next.append(&mut tokens));
    let mut unit = unit.map_err(|error| vec![errors::explain(&error, source, base)])?;
    (ast.tokens, unit.comments, unit.holes) = (count, comments, holes);
    unit.faults.extend(faults);
    Ok(unit)
}

struct File<'a> {
    source: &'a str,
    base: u32,
    host: &'a dyn Host,
    /// The symbols of `if`, `elif` and `else`.
    conditions: [Symbol; 3],
    diagnostic: Symbol,
}

impl File<'_> {
    /// Parses up to the first token that the grammar has no place for.
    fn parse(&self, ast: &mut Ast, tokens: Tokens) -> Result<Unit, errors::Error> {
        let conditions = Conditions {
            host: self.host,
            source: self.source,
            base: self.base,
            names: self.conditions,
            disabled: Vec::new(),
            faults: Vec::new(),
        };
        let builder = parser::parse(Builder::new(ast, conditions, self.diagnostic), tokens)?;
        let Conditions {
            mut disabled,
            faults,
            ..
        } = builder.conditions;
        disabled.sort_unstable_by_key(|span| span.start);
        disabled.dedup_by(|inner, outer| inner.end <= outer.end);
        Ok(Unit {
            items: builder.items,
            disabled,
            disabled_imports: builder.disabled_imports,
            comments: Vec::new(),
            holes: Holes::default(),
            faults,
        })
    }
}

/// A name in text that does not parse.
pub(crate) struct Mention {
    pub name: Symbol,
    /// Whether it stands as a name that is being declared does.
    pub is_declared: bool,
}

/// The names in text that does not parse, but for those of members.
pub(crate) fn mentions(text: &str, facts: &mut Facts) -> Vec<Mention> {
    use Token::*;
    let tokens = Lexer::new(text, 0, facts, 0).all().into_iter();
    let tokens = tokens.map(|(_, token, _)| token);
    let padded: Vec<_> = [Semicolon]
        .into_iter()
        .chain(tokens)
        .chain([Semicolon])
        .collect();
    let mention = |around: &[Token]| match *around {
        [before, Ident(name), after] if before != Dot => Some(Mention {
            name,
            is_declared: after == Colon
                || matches!(
                    before,
                    Let | Var | Const | Override | Fn | Struct | Alias | TemplateEnd
                ),
        }),
        _ => None,
    };
    padded.windows(3).filter_map(mention).collect()
}

/// The names in a stretch of text that has been parsed before.
pub(crate) fn names_in(text: &str, facts: &mut Facts) -> impl Iterator<Item = Symbol> + use<> {
    Lexer::new(text, 0, facts, 0)
        .all()
        .into_iter()
        .filter_map(|(_, token, _)| match token {
            Token::Ident(name) => Some(name),
            _ => None,
        })
}
