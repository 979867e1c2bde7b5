//! WESL's conditional translation: `@if`, `@elif` and `@else`.

use shadelog_facts::Symbol;

use super::ast::{Ast, Attribute, Binary, ExprId, ExprKind, Import, Visibility};
use super::operator::{BinaryOp, UnaryOp};
use crate::arena::List;
use crate::fault::Fault;
use crate::span::Span;
use crate::{Host, limits};

/// The attributes of an `import` are read for each name that it binds.
const MOST_ON_IMPORT: usize = 16;

/// Decides which nodes of one file stay.
pub(crate) struct Conditions<'a> {
    pub host: &'a dyn Host,
    pub source: &'a str,
    /// The offset of `source` among all texts.
    pub base: u32,
    /// The symbols of `if`, `elif` and `else`.
    pub names: [Symbol; 3],
    pub disabled: Vec<Span>,
    pub faults: Vec<Fault>,
}

/// What the siblings before a node have decided.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Chain {
    /// The last sibling had no `@if` or `@elif`.
    #[default]
    Closed,
    Searching,
    Taken,
}

impl<'a> Conditions<'a> {
    pub fn text(&self, span: Span) -> &'a str {
        &self.source[(span.start - self.base) as usize..(span.end - self.base) as usize]
    }

    /// Whether the node with these attributes, which runs to `end`, stays.
    #[inline]
    pub fn keeps(&mut self, ast: &Ast, chain: &mut Chain, list: List<Attribute>, end: u32) -> bool {
        let before = std::mem::take(chain);
        let mut attributes = ast.items(list).map(|id| ast.attributes[id]);
        let Some(attribute) = attributes.find(|a| self.names.contains(&a.name)) else {
            return true;
        };
        if let Some(second) = attributes.find(|a| self.names.contains(&a.name)) {
            let fault = Fault::new(second.span, "only one condition may stand here");
            self.faults.push(fault.help("join them with `&&`"));
        }
        let [is_if, _, is_else] = self.names.map(|name| name == attribute.name);
        if !is_if && before == Chain::Closed {
            self.faults.push(Fault::new(
                attribute.span,
                "no `@if` comes directly before this",
            ));
        }
        let holds = is_else || self.condition(ast, attribute);
        let was_taken = !is_if && before == Chain::Taken;
        if !is_else {
            *chain = if holds || was_taken {
                Chain::Taken
            } else {
                Chain::Searching
            };
        }
        if was_taken || !holds {
            self.disabled.push(Span::new(attribute.span.end, end));
        }
        holds && !was_taken
    }

    /// Refuses a condition among the attributes of `what`, which cannot be left out.
    #[inline]
    pub fn forbid(&mut self, ast: &Ast, list: List<Attribute>, what: &str) {
        let mut attributes = ast.items(list).map(|id| ast.attributes[id]);
        if let Some(attribute) = attributes.find(|a| self.names.contains(&a.name)) {
            let message = format!("a condition cannot stand on {what}");
            self.faults.push(Fault::new(attribute.span, message));
        }
    }

    /// Reads the attributes of `import`, and checks its visibility, which is the word at `word`.
    pub fn import(&mut self, ast: &Ast, import: &mut Import, list: List<Attribute>, word: Span) {
        for attribute in ast
            .items(list)
            .take(MOST_ON_IMPORT)
            .map(|id| ast.attributes[id])
        {
            import.is_conditional |= self.names.contains(&attribute.name);
            import.is_exported |= self.text(attribute.span) == "@publish";
        }
        let message = match import.visibility {
            Visibility::Package => return,
            Visibility::Private => "an import cannot be `private`: a bare one already is",
            Visibility::Public if import.name.is_none() => "an import with `*` cannot be `public`",
            Visibility::Public => return import.is_exported = true,
        };
        self.faults.push(Fault::new(word, message));
    }

    fn condition(&mut self, ast: &Ast, attribute: Attribute) -> bool {
        let value = match ast.nth(attribute.arguments, 0) {
            Some(only) if attribute.arguments.len() == 1 => self.evaluate(ast, only, 0),
            _ => Err(Fault::new(
                attribute.span,
                "expected one condition, as in `@if(FLAG)`",
            )),
        };
        value.unwrap_or_else(|fault| {
            self.faults.push(fault);
            false
        })
    }

    fn evaluate(&self, ast: &Ast, id: ExprId, depth: u32) -> Result<bool, Fault> {
        let expr = ast.exprs[id];
        if depth > limits::EXPRESSION_DEPTH {
            return Err(Fault::new(expr.span, "this condition is nested too deeply"));
        }
        let inner = |id| limits::descend(depth, || self.evaluate(ast, id, depth + 1));
        match expr.kind {
            ExprKind::Bool(value) => Ok(value),
            ExprKind::Name(_) => Ok(self.host.flag(self.text(expr.span))),
            ExprKind::Unary(UnaryOp::Not, operand) => Ok(!inner(operand)?),
            ExprKind::Binary(Binary {
                op: BinaryOp::And,
                left,
                right,
                ..
            }) => Ok(inner(left)? & inner(right)?),
            ExprKind::Binary(Binary {
                op: BinaryOp::Or,
                left,
                right,
                ..
            }) => Ok(inner(left)? | inner(right)?),
            _ => Err(Fault::new(
                expr.span,
                "a condition may hold only flags, `true`, `false`, `!`, `&&` and `||`",
            )),
        }
    }
}
