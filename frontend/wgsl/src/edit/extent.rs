//! The whole text of a node, and what stands around it.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use shadelog_facts::{Location, Node};

use super::Editor;
use super::grouping::{Neighbour, Slot};
use super::layout::next_token;
use crate::arena::{Arena, List};
use crate::check::program::Program;
use crate::check::types::Type;
use crate::lower::nodes::Thing;
use crate::span::Span;
use crate::syntax::ast::*;

/// What the tree holds only from the top down. Each part is made when an edit first needs it.
#[derive(Default)]
pub(crate) struct Surroundings {
    statements: OnceLock<Statements>,
    parents: OnceLock<Arena<Expr, Option<ExprId>>>,
}

#[derive(Default)]
struct Statements {
    items: FxHashMap<Decl, Span>,
    declaring: FxHashMap<VarId, StmtId>,
    /// Those that stand in a block, and so may get neighbours.
    in_block: Vec<bool>,
    in_header: FxHashSet<StmtId>,
}

/// How something is set off from what is around it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// A statement of a block, or an item of the module.
    Line,
    /// The first or last part of the header of a `for`.
    Header,
    /// A body, or an `else if`.
    Body,
    /// A member or a parameter.
    Listed,
    Attribute,
    Expression(ExprId),
}

impl Editor<'_> {
    /// All of `node`, with its attributes and its `;`.
    pub(super) fn extent(&self, node: Node) -> Option<(Location, Shape)> {
        let Program { ast, types, .. } = self.program;
        let item = |decl| Some((*self.statements().items.get(&decl)?, Shape::Line));
        let listed = |attributes, name: Ident, ty: ExprId| {
            let span = self.with_attributes(attributes, name.span.union(ast.exprs[ty].span));
            (span, Shape::Listed)
        };
        let (span, shape) = match self.nodes.thing(node)? {
            Thing::Expr(id) => (ast.exprs[id].span, Shape::Expression(id)),
            Thing::Stmt(id) => self.statement(id),
            Thing::Var(id) => match (self.statements().declaring.get(&id), ast.vars[id]) {
                (Some(&statement), _) => self.statement(statement),
                (None, var) => item(Decl::Var(id))
                    .or_else(|| Some(listed(var.attributes, var.ident, var.ty?)))?,
            },
            Thing::Function(id) => item(Decl::Function(id))?,
            Thing::Alias(id) => item(Decl::Alias(id))?,
            Thing::Type(id) => match types.all[id] {
                Type::Struct(record) => item(Decl::Struct(types.records[record].decl?))?,
                _ => return None,
            },
            Thing::Field(id) => {
                let member = ast.members[types.fields[id].decl?];
                listed(member.attributes, member.ident, member.ty)
            }
            Thing::Attribute(id) => (ast.attributes[id].span, Shape::Attribute),
            _ => return None,
        };
        let mut at = self.program.sources.locate(span);
        at.span.end = at.span.start + at.text().trim_end().len();
        let (text, next) = (&at.source.text, next_token(&at.source.text, at.span.end));
        let is_directive = shape == Shape::Attribute && at.text().starts_with("diagnostic");
        if (shape == Shape::Line || is_directive)
            && !at.text().ends_with(';')
            && text[next..].starts_with(';')
        {
            at.span.end = next + 1;
        }
        Some((at, if is_directive { Shape::Line } else { shape }))
    }

    /// The name that `node` declares, calls or selects.
    pub(super) fn name(&self, node: Node) -> Option<Location> {
        let Program { ast, sources, .. } = self.program;
        let is_in_name = |c: char| c == '_' || c.is_alphanumeric();
        let last_word = |span: Span| {
            let start = sources.text(span).trim_end_matches(is_in_name).len();
            Span::new(span.start + start as u32, span.end)
        };
        let mut span = match self.nodes.thing(node)? {
            Thing::Expr(id) => match ast.exprs[id].kind {
                ExprKind::Call(callee, _) => ast.exprs[callee].span,
                ExprKind::Member(..) => last_word(ast.exprs[id].span),
                ExprKind::Name(_) | ExprKind::Path(_) => ast.exprs[id].span,
                _ => return None,
            },
            Thing::Attribute(id) => ast.attributes[id].span,
            Thing::Stmt(_) => return None,
            _ => (self.place)(node)?,
        };
        let text = sources.text(span);
        let name = text.trim_start_matches(['@', ' ']);
        span.start += (text.len() - name.len()) as u32;
        let length = name.find(|c| !is_in_name(c) && c != ':');
        span.end = span.start + length.unwrap_or(name.len()) as u32;
        Some(sources.locate(span))
    }

    /// The expression `id`, with the parentheses that are its own.
    pub(super) fn parenthesized(&self, id: ExprId) -> Location {
        let ast = &self.program.ast;
        let mut at = self.program.sources.locate(ast.exprs[id].span);
        let text = &at.source.text;
        let widen = |span: &std::ops::Range<usize>| {
            let before = text[..span.start].trim_end().strip_suffix('(')?;
            let after = text[span.end..].trim_start().strip_prefix(')')?;
            Some(before.len()..text.len() - after.len())
        };
        let mut layers = Vec::from_iter(std::iter::successors(Some(at.span.clone()), widen));
        let holder = self.parent(id).map(|parent| ast.exprs[parent].kind);
        if matches!(holder, Some(ExprKind::Call(_, all)) if all.len() == 1) && layers.len() > 1 {
            layers.pop();
        }
        at.span = layers.pop().unwrap_or(at.span);
        at
    }

    /// The place that the expression `id` stands in.
    pub(super) fn slot(&self, id: ExprId) -> Slot {
        let (ast, mut slot) = (&self.program.ast, Slot::default());
        let own = ast.exprs[id].span;
        if self.parenthesized(id).span.len() > (own.end - own.start) as usize {
            return slot;
        }
        match self.parent(id).map(|parent| ast.exprs[parent].kind) {
            Some(ExprKind::Unary(..)) => slot.left = Neighbour::Prefix,
            Some(ExprKind::Binary(it)) if it.left == id => slot.right = Neighbour::Binary(it.op),
            Some(ExprKind::Binary(it)) => slot.left = Neighbour::Binary(it.op),
            Some(ExprKind::Index(base, _) | ExprKind::Member(base, _)) if base == id => {
                slot.right = Neighbour::Postfix;
            }
            _ => {}
        }
        slot
    }

    fn statement(&self, id: StmtId) -> (Span, Shape) {
        let (statement, around) = (self.program.ast.stmts[id], self.statements());
        let shape = match id {
            _ if around.in_block[id.index()] => Shape::Line,
            _ if around.in_header.contains(&id) => Shape::Header,
            _ => Shape::Body,
        };
        let span = self.with_attributes(statement.attributes, statement.span);
        (span, shape)
    }

    fn with_attributes(&self, attributes: List<Attribute>, span: Span) -> Span {
        let ast = &self.program.ast;
        let first = ast.nth(attributes, 0);
        first.map_or(span, |first| span.union(ast.attributes[first].span))
    }

    fn statements(&self) -> &Statements {
        self.surroundings.statements.get_or_init(|| {
            let Program { ast, items, .. } = self.program;
            let mut found = Statements {
                items: items.iter().copied().collect(),
                in_block: vec![false; ast.stmts.len()],
                ..Statements::default()
            };
            for (id, statement) in ast.stmts.iter() {
                match statement.kind {
                    StmtKind::Declare(var) => _ = found.declaring.insert(var, id),
                    StmtKind::Block(all) => {
                        (ast.items(all)).for_each(|inner| found.in_block[inner.index()] = true);
                    }
                    StmtKind::For { header, .. } => {
                        (found.in_header).extend(header.init.into_iter().chain(header.update));
                    }
                    _ => {}
                }
            }
            found
        })
    }

    fn parent(&self, id: ExprId) -> Option<ExprId> {
        let ast = &self.program.ast;
        let parents = self.surroundings.parents.get_or_init(|| {
            let mut parents = Arena::default();
            parents.cover(&ast.exprs);
            for (id, expr) in ast.exprs.iter() {
                let mut adopt = |child| parents[child] = Some(id);
                match expr.kind {
                    ExprKind::Unary(_, inner) | ExprKind::Member(inner, _) => adopt(inner),
                    ExprKind::Binary(Binary { left, right, .. }) | ExprKind::Index(left, right) => {
                        [left, right].into_iter().for_each(adopt);
                    }
                    ExprKind::Call(_, arguments) => ast.items(arguments).for_each(adopt),
                    _ => {}
                }
            }
            parents
        });
        parents[id]
    }
}
