//! Facts about statements.

use shadelog_facts::{self as facts, Behavior, Part, StmtKind as Kind};

use super::Writer;
use crate::syntax::ast::{ExprId, StmtId, StmtKind};
use crate::syntax::operator::BinaryOp;

impl Writer<'_> {
    pub(super) fn statements(&mut self) {
        let plain = self.facts.symbol("=");
        for (id, info) in self.program.stmts.iter() {
            let (Some(function), node) = (info.function, self.nodes.stmt(id)) else {
                continue;
            };
            let Some(kind) = self.statement(id, node, plain) else {
                continue;
            };
            self.facts.statement(node, kind);
            self.facts.in_function(node, self.nodes.function(function));
            for &behavior in Behavior::ALL
                .iter()
                .filter(|&&behavior| info.behaviors.has(behavior.into()))
            {
                self.facts.behavior(node, behavior);
            }
            if let Some(target) = info.target {
                self.facts.jump_target(node, self.nodes.stmt(target));
            }
        }
        for &id in &self.program.ast.flag_block_ends {
            if self.program.stmts[id].function.is_some() {
                self.facts.ends_flag_block(self.nodes.stmt(id));
            }
        }
    }

    /// Writes what is particular to the kind of statement. A `continuing` is known by its block.
    fn statement(&mut self, id: StmtId, node: facts::Stmt, plain: facts::Symbol) -> Option<Kind> {
        let ast = &self.program.ast;
        Some(match ast.stmts[id].kind {
            StmtKind::Continuing(_) => return None,
            StmtKind::Block(_) => {
                let mut previous = None;
                for inner in ast
                    .items(ast.continuing(id).0)
                    .map(|inner| self.nodes.stmt(inner))
                {
                    self.facts.parent(inner, node);
                    if let Some(previous) = previous.replace(inner) {
                        self.facts.next_statement(previous, inner);
                    }
                }
                Kind::Block
            }
            StmtKind::Declare(var) => {
                self.facts.parent(self.nodes.var(var), node);
                Kind::Declare
            }
            StmtKind::Assign { target, op, value } => {
                let op = match (op, value) {
                    (None, _) => plain,
                    (Some(op), Some(_)) => self.facts.symbol(&format!("{}=", op.spelling())),
                    (Some(op), None) => {
                        self.facts
                            .symbol(if op == BinaryOp::Add { "++" } else { "--" })
                    }
                };
                let target = self.operand(node, target);
                self.facts.assignment(node, op, target);
                self.relate(node, value, facts::Facts::assigned_value);
                Kind::Assign
            }
            StmtKind::Phony(value) => {
                self.relate(node, Some(value), facts::Facts::assigned_value);
                Kind::Phony
            }
            StmtKind::Call(call) => {
                let call = self.operand(node, call);
                self.facts.bare_call(call);
                Kind::Call
            }
            StmtKind::ConstAssert(condition) => {
                self.operand(node, condition);
                Kind::ConstAssert
            }
            StmtKind::If {
                condition,
                then,
                otherwise,
            } => {
                self.relate(node, Some(condition), facts::Facts::condition);
                self.part(node, Part::Then, Some(then));
                self.part(node, Part::Else, otherwise);
                Kind::If
            }
            StmtKind::Switch {
                selector, cases, ..
            } => {
                self.relate(node, Some(selector), facts::Facts::condition);
                for case in ast.items(cases).map(|case| ast.cases[case]) {
                    self.part(node, Part::Case, Some(case.body));
                    for value in ast.items(case.selectors) {
                        let value = self.operand(node, value);
                        self.facts.case_selector(self.nodes.stmt(case.body), value);
                    }
                }
                Kind::Switch
            }
            StmtKind::Loop { body } => {
                self.part(node, Part::Body, Some(body));
                self.part(
                    node,
                    Part::Continuing,
                    ast.continuing(body).1.map(|(_, block)| block),
                );
                Kind::Loop
            }
            StmtKind::For {
                header,
                body,
                is_while,
            } => {
                self.relate(node, header.condition, facts::Facts::condition);
                self.part(node, Part::Init, header.init);
                self.part(node, Part::Body, Some(body));
                self.part(node, Part::Continuing, header.update);
                if is_while { Kind::While } else { Kind::For }
            }
            StmtKind::BreakIf(condition) => {
                self.relate(node, Some(condition), facts::Facts::condition);
                Kind::BreakIf
            }
            StmtKind::Return(value) => {
                self.relate(node, value, facts::Facts::return_value);
                Kind::Return
            }
            StmtKind::Break => Kind::Break,
            StmtKind::Continue => Kind::Continue,
            StmtKind::Discard => Kind::Discard,
            StmtKind::Unknown => {
                self.facts.unknown_code(node);
                Kind::Unknown
            }
        })
    }

    /// Writes an expression of a statement into `relation`.
    fn relate(
        &mut self,
        node: facts::Stmt,
        expr: Option<ExprId>,
        relation: impl Fn(&mut facts::Facts, facts::Stmt, facts::Expr),
    ) {
        if let Some(expr) = expr {
            let expr = self.operand(node, expr);
            relation(self.facts, node, expr);
        }
    }

    fn part(&mut self, node: facts::Stmt, part: Part, inner: Option<StmtId>) {
        if let Some(inner) = inner.map(|inner| self.nodes.stmt(inner)) {
            self.facts.statement_part(node, part, inner);
            self.facts.parent(inner, node);
        }
    }
}
