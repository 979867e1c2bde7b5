//! Facts about what stands within what: how deep things nest, and what is in `continuing` blocks.

use shadelog_facts::{Node, Relation};

use super::Writer;
use crate::check::program::Meaning;
use crate::check::types::Type;
use crate::span::Span;
use crate::syntax::ast::{Ast, ExprId, ExprKind, StmtId, StmtKind};

/// The nesting that every compiler supports, and that has no row.
const SHALLOW: u32 = 15;

/// Only an expression of so many bytes is measured. A shorter one has fewer levels than that.
const LONG_EXPRESSION: u32 = 500;

impl Writer<'_> {
    pub(super) fn nesting(&mut self) {
        if self.facts.wants(Relation::Nesting) {
            self.type_levels();
            self.statement_levels();
            self.expression_levels();
        }
        if self.facts.wants(Relation::InContinuing) {
            self.continuing_blocks();
        }
    }

    fn levels(&mut self, node: impl Into<Node>, levels: u32) {
        if levels > SHALLOW {
            self.facts.nesting(node, levels as i32);
        }
    }

    /// A type comes after its parts.
    fn type_levels(&mut self) {
        let types = &self.program.types;
        let mut levels: Vec<u32> = Vec::with_capacity(types.all.len());
        for (id, &ty) in types.all.iter() {
            let own = match ty {
                Type::Vector(_, inner) | Type::Matrix(_, inner) | Type::Array(inner, _) => {
                    1 + levels[inner.index()]
                }
                Type::Struct(record) => {
                    let fields = types.records[record].fields();
                    let inner = fields.map(|field| levels[types.fields[field].ty.index()]);
                    1 + inner.max().unwrap_or(0)
                }
                _ => 0,
            };
            levels.push(own);
            self.levels(self.nodes.ty(id), own);
        }
    }

    /// A statement comes after those that it holds.
    fn statement_levels(&mut self) {
        let ast = &self.program.ast;
        let mut levels: Vec<u32> = Vec::with_capacity(ast.stmts.len());
        for (_, stmt) in ast.stmts.iter() {
            let of = |id: StmtId| levels[id.index()];
            let inner = match stmt.kind {
                StmtKind::Block(inner) => ast.items(inner).map(of).max(),
                StmtKind::If {
                    then, otherwise, ..
                } => Some(of(then)).max(otherwise.map(of)),
                StmtKind::Switch { cases, .. } => {
                    let bodies = ast.items(cases).map(|case| ast.cases[case].body);
                    bodies.map(|body| 1 + of(body)).max()
                }
                StmtKind::Loop { body } | StmtKind::For { body, .. } => Some(of(body)),
                // The keyword and its block are one level.
                StmtKind::Continuing(block) => Some(of(block) - 1),
                _ => None,
            };
            levels.push(1 + inner.unwrap_or(0));
        }
        for (id, function) in ast.functions.iter() {
            if self.program.stmts[function.body].function.is_some() {
                self.levels(self.nodes.function(id), levels[function.body.index()]);
            }
        }
    }

    fn expression_levels(&mut self) {
        let program = self.program;
        let exprs = program.ast.exprs.iter();
        let mut long: Vec<_> = exprs
            .filter(|(_, expr)| expr.span.end - expr.span.start >= LONG_EXPRESSION)
            .filter(|&(id, _)| program.exprs[id].meaning != Meaning::NotAValue)
            .map(|(id, expr)| (expr.span, id))
            .collect();
        long.sort_unstable_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
        let mut measured_to = 0;
        for (span, id) in long {
            if span.start >= measured_to {
                measured_to = span.end;
                self.levels(self.nodes.expr(id), height(&program.ast, id));
            }
        }
    }

    fn continuing_blocks(&mut self) {
        let program = self.program;
        let mut blocks = Vec::new();
        let mut within: Vec<(u32, Node)> = Vec::new();
        for (id, stmt) in program.ast.stmts.iter() {
            match stmt.kind {
                _ if program.stmts[id].function.is_none() => continue,
                StmtKind::Loop { body } => {
                    let block = program.ast.continuing(body).1;
                    blocks.extend(block.map(|(_, block)| (program.ast.stmts[block].span, id)));
                }
                StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => {}
                _ => continue,
            }
            within.push((stmt.span.start, self.nodes.stmt(id).into()));
        }
        if blocks.is_empty() {
            return;
        }
        let blocks = Innermost::new(blocks);
        let names = program.exprs.iter().filter_map(|(id, info)| {
            let is_local =
                matches!(info.meaning, Meaning::Var(var) if program.vars[var].function.is_some());
            is_local.then(|| (program.ast.exprs[id].span.start, self.nodes.expr(id).into()))
        });
        for (at, node) in within.into_iter().chain(names) {
            if let Some(id) = blocks.at(at) {
                self.facts.in_continuing(node, self.nodes.stmt(id));
            }
        }
    }
}

/// The levels of an expression.
fn height(ast: &Ast, id: ExprId) -> u32 {
    let (mut pending, mut most) = (vec![(id, 1)], 0);
    while let Some((id, level)) = pending.pop() {
        most = most.max(level);
        let below = |id| (id, level + 1);
        match ast.exprs[id].kind {
            ExprKind::Unary(_, inner) | ExprKind::Member(inner, _) => pending.push(below(inner)),
            ExprKind::Binary(binary) => pending.extend([binary.left, binary.right].map(below)),
            ExprKind::Index(base, index) => pending.extend([base, index].map(below)),
            ExprKind::Call(_, arguments) => pending.extend(ast.items(arguments).map(below)),
            _ => {}
        }
    }
    most
}

/// From each of these offsets to the next, the loop whose `continuing` block is the innermost.
struct Innermost(Vec<(u32, Option<StmtId>)>);

impl Innermost {
    fn new(blocks: Vec<(Span, StmtId)>) -> Self {
        let ends = |&(span, id): &(Span, StmtId)| [(span.start, Some(id)), (span.end, None)];
        let mut changes: Vec<_> = blocks.iter().flat_map(ends).collect();
        changes.sort_unstable_by_key(|&(at, _)| at);
        let mut open = Vec::new();
        for (_, opens) in &mut changes {
            match *opens {
                Some(id) => open.push(id),
                None => _ = open.pop(),
            }
            *opens = open.last().copied();
        }
        Self(changes)
    }

    fn at(&self, offset: u32) -> Option<StmtId> {
        let after = self.0.partition_point(|&(start, _)| start <= offset);
        self.0[after.checked_sub(1)?].1
    }
}
