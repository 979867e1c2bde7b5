//! What the author says of the host: `// shadelog: assume(CONDITION)`. Rules find what its names mean.

use shadelog_facts::Symbol;

use super::Checker;
use crate::arena::Id;
use crate::fault::Fault;
use crate::span::Span;
use crate::syntax::ast::{Ast, ExprId, ExprKind, Item};
use crate::syntax::operator::{BinaryOp, UnaryOp};
use crate::syntax::{self, trivia::MARKER};

/// A condition is parsed as what this asserts.
const ASSERTION: &str = "const_assert";

/// The most bytes in a condition, which also bounds its depth.
const LONGEST: usize = 1000;

/// A condition, or a part of one.
pub(crate) struct Assumed {
    pub span: Span,
    pub kind: AssumedKind,
}

pub(crate) enum AssumedKind {
    Number(u32),
    /// A name, and the members that follow it, as in `.size.x`.
    Name(Symbol, String),
    /// `arrayLength` of a variable.
    Length(Symbol),
    Not(Id<Assumed>),
    Binary(BinaryOp, Id<Assumed>, Id<Assumed>),
}

impl Checker<'_> {
    /// Notes the assumption that `comment` makes, and says whether it is meant as one.
    pub(super) fn assume(&mut self, comment: Span) -> bool {
        let text = self.out.sources.text(comment);
        let request = text.split_once(MARKER).map_or("", |(_, rest)| rest);
        let Some(rest) = request.trim_start().strip_prefix("assume") else {
            return false;
        };
        let (rest, start) = (rest.to_owned(), comment.end - rest.len() as u32);
        match self.condition_at(&rest, start) {
            Ok(condition) => self.out.assumptions.push(condition),
            Err(span) => {
                let fault = Fault::new(span.unwrap_or(comment), "this cannot be assumed").help(
                    "write `assume(CONDITION)`, with names, integers, `arrayLength` and operators",
                );
                self.recover::<()>(Err(fault.into()));
            }
        }
        true
    }

    /// The condition in the parentheses that `text` starts with, or else the part that is at fault.
    fn condition_at(&mut self, text: &str, start: u32) -> Result<Id<Assumed>, Option<Span>> {
        let mut depth = 0;
        let closes = |c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ')' && depth == 0
        };
        let end = text.find(closes).filter(|&end| end < LONGEST).ok_or(None)?;
        let (source, mut ast) = (format!("{ASSERTION}{};", &text[..=end]), Ast::default());
        let base = start - ASSERTION.len() as u32;
        let unit = syntax::parse(&source, base, &mut ast, self.facts, self.host).or(Err(None))?;
        match unit.items[..] {
            [(Item::ConstAssert(condition), ..)] if unit.faults.is_empty() => {
                self.assumed(&ast, condition).map_err(Some)
            }
            _ => Err(None),
        }
    }

    fn assumed(&mut self, ast: &Ast, id: ExprId) -> Result<Id<Assumed>, Span> {
        let span = ast.exprs[id].span;
        let kind = match ast.exprs[id].kind {
            ExprKind::Number => {
                AssumedKind::Number(integer(self.out.sources.text(span)).ok_or(span)?)
            }
            ExprKind::Unary(UnaryOp::Not, operand) => AssumedKind::Not(self.assumed(ast, operand)?),
            ExprKind::Binary(it) => {
                let (left, right) = (self.assumed(ast, it.left)?, self.assumed(ast, it.right)?);
                AssumedKind::Binary(it.op, left, right)
            }
            ExprKind::Call(callee, arguments) => {
                let argument = ast.nth(arguments, 0).filter(|_| arguments.len() == 1);
                let argument = argument.ok_or(span)?;
                match (
                    self.out.sources.text(ast.exprs[callee].span),
                    ast.exprs[argument].kind,
                ) {
                    ("u32" | "i32", _) => return self.assumed(ast, argument),
                    ("arrayLength", ExprKind::Unary(UnaryOp::AddressOf, array)) => {
                        AssumedKind::Length(self.members(ast, array)?.0)
                    }
                    _ => return Err(span),
                }
            }
            _ => {
                let (name, members) = self.members(ast, id)?;
                AssumedKind::Name(name, members)
            }
        };
        Ok(self.out.assumed.push(Assumed { span, kind }))
    }

    fn members(&self, ast: &Ast, id: ExprId) -> Result<(Symbol, String), Span> {
        match ast.exprs[id].kind {
            ExprKind::Name(name) => Ok((name, String::new())),
            ExprKind::Member(base, member) => {
                let (name, before) = self.members(ast, base)?;
                Ok((name, format!("{before}.{}", self.name(member))))
            }
            _ => Err(ast.exprs[id].span),
        }
    }
}

fn integer(text: &str) -> Option<u32> {
    let digits = text.trim_end_matches(['u', 'i']);
    match digits.get(..2) {
        Some("0x" | "0X") => u32::from_str_radix(&digits[2..], 16).ok(),
        _ => digits.parse().ok(),
    }
}
