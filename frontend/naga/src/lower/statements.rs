//! Statements, in the words that WGSL's have, and what they do to memory.

use naga::{Expression, Handle, Statement as S};
use shadelog_facts::{Access, Function, Node, Part, Stmt, StmtKind};

use super::values::{Value, Values};
use super::{Lowering, distinct};
use crate::handles::Held;
use crate::index::{Arena, Body};
use crate::listing::Extra;
use crate::outline::Kind;
use crate::spelling;

/// Where a `break` and a `continue` would go.
#[derive(Clone, Copy, Default)]
struct Targets {
    breaks: Option<Stmt>,
    continues: Option<Stmt>,
}

impl Lowering<'_> {
    pub(super) fn statements(&mut self, body: &Body, values: &Values) {
        let mut targets = vec![Targets::default(); body.outline.len()];
        for (at, step) in body.outline.iter().enumerate() {
            let (s, parent) = (body.step(at), body.step(step.parent));
            let around = targets[step.parent];
            targets[at] = match step.kind {
                Kind::Statement(S::Loop { .. }) => Targets {
                    breaks: Some(s),
                    continues: Some(s),
                },
                Kind::Statement(S::Switch { .. }) => Targets {
                    breaks: Some(s),
                    ..around
                },
                _ => around,
            };
            let Some(kind) = kind(step.kind) else {
                continue;
            };
            self.facts.statement(s, kind);
            self.facts.in_function(s, body.id);
            self.facts
                .parent(s, if at == 0 { body.id.0 } else { parent.0 });
            let target = match kind {
                StmtKind::Break | StmtKind::BreakIf => around.breaks,
                StmtKind::Continue => around.continues,
                _ => None,
            };
            target
                .into_iter()
                .for_each(|target| self.facts.jump_target(s, target));
            match step.kind {
                Kind::Part(..) if at == 0 => {}
                Kind::Part(part, _) => self.facts.statement_part(parent, part, s),
                Kind::Case(_) => self.facts.statement_part(parent, Part::Case, s),
                Kind::BreakIf(condition) => self.condition(s, values.get(condition)),
                Kind::Statement(statement) => self.statement(s, statement, body, values),
            }
            if step.kind.block().is_some() {
                self.sequence(at, body);
            }
            let operands = values.operands(step.kind.handles()).flatten();
            for operand in distinct(operands.map(|operand| operand.node)) {
                self.facts.parent(operand, s);
            }
        }
    }

    fn sequence(&mut self, block: usize, body: &Body) {
        let mut previous = None;
        for at in body
            .outline
            .children(block)
            .filter(|&at| kind(body.outline[at].kind).is_some())
        {
            if let Some(previous) = previous.replace(body.step(at)) {
                self.facts.next_statement(previous, body.step(at));
            }
        }
    }

    fn statement(&mut self, s: Stmt, statement: &S, body: &Body, values: &Values) {
        match *statement {
            S::If { condition, .. }
            | S::Switch {
                selector: condition,
                ..
            } => self.condition(s, values.get(condition)),
            S::Return { value } => {
                if let Some(value) = value.and_then(|value| values.get(value)) {
                    self.facts.return_value(s, value.node);
                }
            }
            S::Store { pointer, value } => {
                if let Some((pointer, value)) = values.get(pointer).zip(values.get(value)) {
                    self.store(s, pointer, value, body);
                }
            }
            S::Call {
                function,
                ref arguments,
                ..
            } => self.call(s, function, arguments, values),
            _ => {
                if let Some(name) = spelling::statement_builtin(statement) {
                    self.builtin_call(s.0, &name, Some(body));
                    self.builtin_arguments(s, statement, body, values);
                }
            }
        }
    }

    fn condition(&mut self, s: Stmt, condition: Option<&Value>) {
        if let Some(condition) = condition {
            self.facts.condition(s, condition.node);
        }
    }

    fn store(&mut self, s: Stmt, pointer: &Value, value: &Value, body: &Body) {
        if pointer.points_to_atomic(self.module) {
            self.builtin_call(s.0, "atomicStore", Some(body));
            self.arguments(s.0, [Some(pointer.node.0), Some(value.node.0)].into_iter());
        } else {
            let op = self.facts.symbol("=");
            self.facts.assignment(s, op, pointer.node);
            self.facts.assigned_value(s, value.node);
        }
        self.access(pointer, Access::Write);
        if let Some(view) = pointer.view {
            self.facts.stores(s, view.root);
        }
    }

    fn call(
        &mut self,
        s: Stmt,
        function: Handle<naga::Function>,
        arguments: &[Handle<Expression>],
        values: &Values,
    ) {
        let arguments = || arguments.iter().map(|&argument| values.get(argument));
        self.arguments(s.0, arguments().map(|argument| Some(argument?.node.0)));
        let Some(callee) = self.index.find(Held::new(Arena::Functions, function), None) else {
            return;
        };
        self.facts.call(s, Function(callee));
        self.facts.invokes(s, callee);
        for (argument, parameter) in
            arguments().zip(self.index.bodies[function.index()].arguments.iter())
        {
            if let Some(view) = argument.and_then(|argument| argument.view) {
                self.facts.lends(s, view.root, parameter);
            }
        }
    }

    fn builtin_arguments(&mut self, s: Stmt, statement: &S, body: &Body, values: &Values) {
        let operands: Vec<_> = values
            .operands(Kind::Statement(statement).handles())
            .collect();
        // A finding about the argument of a collective call is one about its function.
        let is_collective = matches!(
            statement,
            S::WorkGroupUniformLoad { .. } | S::SubgroupGather { .. }
        );
        let mut argument = |operand: &Value| -> Node {
            if !is_collective {
                return operand.node.0;
            }
            let argument = self.extra(Extra::InFunction(operand.node.0, body.held));
            self.facts.depends(argument, operand.node);
            self.facts.in_function(argument, body.id);
            argument
        };
        let arguments: Vec<_> = operands
            .iter()
            .map(|operand| operand.map(&mut argument))
            .collect();
        self.arguments(s.0, arguments.into_iter());
        for operand in distinct(operands.iter().flatten().map(|operand| operand.node)) {
            self.facts.depends(s, operand);
        }

        let access = match statement {
            S::WorkGroupUniformLoad { .. } => Access::Read,
            S::CooperativeStore { .. } => Access::Write,
            _ => Access::ReadWrite,
        };
        operands
            .iter()
            .flatten()
            .for_each(|pointer| self.access(pointer, access));
        if access != Access::Read {
            for root in distinct(
                operands
                    .iter()
                    .filter_map(|&pointer| Some(pointer?.view?.root)),
            ) {
                self.facts.stores(s, root);
            }
        }
    }
}

/// What WGSL would call a step. It has no `Emit`.
fn kind(step: Kind) -> Option<StmtKind> {
    Some(match step {
        Kind::Part(..) | Kind::Case(_) | Kind::Statement(S::Block(_)) => StmtKind::Block,
        Kind::BreakIf(_) => StmtKind::BreakIf,
        Kind::Statement(S::Emit(_)) => return None,
        Kind::Statement(S::If { .. }) => StmtKind::If,
        Kind::Statement(S::Switch { .. }) => StmtKind::Switch,
        Kind::Statement(S::Loop { .. }) => StmtKind::Loop,
        Kind::Statement(S::Break) => StmtKind::Break,
        Kind::Statement(S::Continue) => StmtKind::Continue,
        Kind::Statement(S::Return { .. }) => StmtKind::Return,
        Kind::Statement(S::Kill) => StmtKind::Discard,
        Kind::Statement(S::Store { .. }) => StmtKind::Assign,
        Kind::Statement(_) => StmtKind::Call,
    })
}
