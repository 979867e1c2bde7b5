//! Statements, as blocks, edges and effects.

use naga::{Barrier, Scalar, Statement as S, SwitchCase, SwitchValue};
use shadelog_facts::{Access, BarrierScope, Evaluator, Function, Node, Operator, Space};
use shadelog_model::{Label, Literal, Of, Val};

use super::{Given, Walk, expressions};
use crate::handles::{Held, Holder, evaluator};
use crate::index::{Arena, Body};
use crate::lower::evaluation::covered;
use crate::outline::Kind;
use crate::spelling;

/// Where a `break` and a `continue` would go.
#[derive(Clone, Copy, Default)]
pub(super) struct Targets {
    breaks: Option<Label>,
    continues: Option<Label>,
    /// The innermost `else` block, with the end of its `If`. An `else if` shares that end.
    otherwise: Option<(usize, Label)>,
}

impl Walk<'_> {
    /// Walks the step at `at` in the outline of `body`, with all that it holds.
    pub(super) fn step(&mut self, body: &Body, at: usize, targets: Targets) {
        let (kind, node) = (body.outline[at].kind, body.step(at).0);
        // A loop stands for its header.
        if !matches!(kind, Kind::Statement(S::Emit(_) | S::Loop { .. })) {
            self.model.statement(body.step(at));
        }
        match kind {
            Kind::Part(..) | Kind::Case(_) | Kind::Statement(S::Block(_)) => {
                stacker::maybe_grow(64 * 1024, 1024 * 1024, || {
                    (body.outline.children(at)).for_each(|inner| self.step(body, inner, targets));
                });
            }
            Kind::BreakIf(condition) => {
                let (condition, rest) = (
                    self.operand(condition.index(), node),
                    self.model.label(node),
                );
                (self.model).branch(condition, targets.breaks.unwrap_or(rest), rest, node);
                self.model.enter(rest);
            }
            Kind::Statement(statement) => self.statement(body, at, statement, targets),
        }
    }

    fn statement(&mut self, body: &Body, at: usize, statement: &S, targets: Targets) {
        let node = body.step(at).0;
        // The two blocks of an `If` or a `Loop`.
        let parts = || [at + 1, body.outline[at + 1].end];
        match *statement {
            S::Emit(ref range) => covered(range, body).for_each(|it| self.emit(body, it)),
            S::If { condition, .. } => {
                let condition = self.operand(condition.index(), node);
                let [yes, no] = parts().map(|part| self.model.label(body.step(part).0));
                let step = &body.outline[at];
                let is_last = step.end == body.outline[step.parent].end;
                let shared =
                    (targets.otherwise).filter(|&(part, _)| is_last && part == step.parent);
                let end = shared.map_or_else(|| self.model.label(node), |(_, end)| end);
                let targets = Targets {
                    otherwise: Some((parts()[1], end)),
                    ..targets
                };
                self.model.branch(condition, yes, no, node);
                for (part, label) in parts().into_iter().zip([yes, no]) {
                    self.arm(body, part, (label, end), targets);
                }
                if shared.is_none() {
                    self.model.enter(end);
                }
            }
            S::Switch {
                selector,
                ref cases,
            } => {
                let selector = self.operand(selector.index(), node);
                self.switch(body, at, selector, cases, targets);
            }
            S::Loop { .. } => {
                let [round, rest] = parts();
                let [start, continuing, exit] =
                    [at, rest, at].map(|step| self.model.label(body.step(step).0));
                let targets = Targets {
                    breaks: Some(exit),
                    continues: Some(continuing),
                    ..targets
                };
                self.model.jump(start);
                self.model.enter(start);
                self.model.statement(body.step(at));
                self.step(body, round, targets);
                self.model.jump(continuing);
                self.arm(body, rest, (continuing, start), targets);
                self.model.enter(exit);
            }
            S::Break => self.jump(targets.breaks, node),
            S::Continue => self.jump(targets.continues, node),
            S::Return { value } => {
                let value = value.map(|value| self.operand(value.index(), node));
                self.model.leave(value, node);
            }
            S::Kill => {
                self.model.push(Operator::Discard, &[], Of::untyped(node));
                self.model.stop();
            }
            _ => self.effect(body, statement, node),
        }
    }

    fn emit(&mut self, body: &Body, index: usize) {
        let handle = Held::at(Arena::Expressions, index).handle();
        if let Some((handle, expression)) =
            handle.zip(expressions::at(&body.function.expressions, index))
            && evaluator(expression) == Evaluator::Emit
            && !self.values.at(index).is_const
        {
            self.evaluate(handle, expression);
        }
    }

    /// Fills the block `label` with the step at `at`, and goes on to `next`.
    fn arm(&mut self, body: &Body, at: usize, (label, next): (Label, Label), targets: Targets) {
        self.model.enter(label);
        self.step(body, at, targets);
        self.model.jump(next);
    }

    fn jump(&mut self, target: Option<Label>, source: Node) {
        match target {
            Some(target) => self.model.jump(target),
            None => _ = (self.model).push(Operator::Unknown, &[], Of::untyped(source)),
        }
    }

    fn switch(
        &mut self,
        body: &Body,
        at: usize,
        selector: Val,
        cases: &[SwitchCase],
        around: Targets,
    ) {
        let exit = self.model.label(body.step(at).0);
        let steps = Vec::from_iter(body.outline.children(at));
        // A case that only falls through is one more label of the next.
        let mut arms = vec![exit; cases.len() + 1];
        for (n, case) in cases.iter().enumerate().rev() {
            arms[n] = match case.fall_through && case.body.is_empty() && n + 1 < cases.len() {
                true => arms[n + 1],
                false => self.model.label(body.step(steps[n]).0),
            };
        }
        let (mut labels, mut default) = (Vec::new(), exit);
        for ((case, &step), &arm) in cases.iter().zip(&steps).zip(&arms) {
            let (n, scalar) = match case.value {
                SwitchValue::I32(n) => (n.into(), Scalar::I32),
                SwitchValue::U32(n) => (n.into(), Scalar::U32),
                SwitchValue::Default => {
                    default = arm;
                    continue;
                }
            };
            labels.push((self.number(Literal::Int(n), scalar, body.step(step).0), arm));
        }
        (self.model).switch(selector, &labels, default, body.step(at).0);
        let targets = Targets {
            breaks: Some(exit),
            ..around
        };
        for (n, case) in cases.iter().enumerate() {
            if self.model.current() != arms[n] {
                self.model.enter(arms[n]);
            }
            self.step(body, steps[n], targets);
            if arms[n] != arms[n + 1] {
                (self.model).jump(if case.fall_through { arms[n + 1] } else { exit });
            }
        }
        self.model.enter(exit);
    }

    /// A statement that holds no other, and after which control goes on.
    fn effect(&mut self, body: &Body, statement: &S, source: Node) {
        let is_result = |held: &Held| {
            let expression = expressions::at(&body.function.expressions, held.index as usize);
            held.result_of.is_some() && held.result_of == expression.map(evaluator)
        };
        let result = statement.handles().into_iter().find(is_result);
        let result = result.map(|held| held.index as usize);
        let of = result.map_or(Of::untyped(source), |result| self.of_value(result));
        let (of, operands) = (Of { source, ..of }, self.operands(statement, source));
        let (read, name) = (
            self.reading(statement, of),
            spelling::statement_builtin(statement),
        );
        let v = match (statement, name) {
            (&S::Store { pointer, .. }, _) if self.is_atomic(pointer) => {
                (self.model).atomic("atomicStore", Access::Write, &operands, read)
            }
            (S::Store { .. }, _) => self.model.store(operands[0], operands[1], source),
            (&S::Call { function, .. }, _) => {
                match self.index.find(Held::new(Arena::Functions, function), None) {
                    Some(callee) => self.model.call(Function(callee), &operands, of),
                    None => self.model.push(Operator::Unknown, &operands, of),
                }
            }
            (&S::ControlBarrier(flags), _) if flags == Barrier::SUB_GROUP => {
                self.barrier(BarrierScope::Subgroup, flags, source)
            }
            (&S::ControlBarrier(flags), _) => self.barrier(BarrierScope::Workgroup, flags, source),
            (&S::MemoryBarrier(flags), _) => self.barrier(BarrierScope::Invocation, flags, source),
            (S::WorkGroupUniformLoad { .. }, _) => {
                self.barrier(BarrierScope::Workgroup, Barrier::WORK_GROUP, source);
                let loaded = self.model.load(operands[0], of);
                self.barrier(BarrierScope::Workgroup, Barrier::WORK_GROUP, source);
                loaded
            }
            (S::Atomic { .. }, Some(name)) => {
                (self.model).atomic(&name, Access::ReadWrite, &operands, read)
            }
            (_, Some(name)) => self.model.intrinsic(&name, &operands, read),
            (_, None) => self.model.push(Operator::Unknown, &operands, of),
        };
        if let Some(result) = result {
            self.give(result, Given::Value(v));
        }
    }

    fn barrier(&mut self, scope: BarrierScope, flags: Barrier, source: Node) -> Val {
        let spaces = [
            (Barrier::WORK_GROUP, Space::Workgroup),
            (Barrier::STORAGE, Space::Storage),
            (Barrier::TEXTURE, Space::Handle),
        ];
        let ordered = spaces.into_iter().filter(|&(flag, _)| flags.contains(flag));
        let memory = Vec::from_iter(ordered.map(|(_, space)| space));
        self.model.barrier(scope, &memory, source)
    }
}
