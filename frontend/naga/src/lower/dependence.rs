//! The part of the dependence graph that follows control flow: tests, jumps, calls, and the values of
//! local variables. What a value owes to its operands is stated with the expression.
//!
//! Literals, arguments and variables' addresses are evaluated at no place, so unlike WGSL's they do
//! not depend on control. No verdict needs that: stores, returns, tests and calls all do.

mod shape;

use naga::{AddressSpace, Expression, Handle, Statement as S, SwitchValue};
use shadelog_facts::{Evaluator, Facts, InputError, Node, Role, Stmt};
use shadelog_flow::{Branch, Flow, Local, LoopKind, Pointee, Store};

use self::shape::Shape;
use super::evaluation::covered;
use super::expressions::pointer_read;
use super::values::{Memory, Value, Values};
use super::{Lowering, distinct};
use crate::handles::evaluator;
use crate::index::Body;
use crate::outline::Kind;
use crate::spelling;

/// The most that [`Shape::cost`] may come to in a module.
const MAX_TRACKING_COST: usize = 500_000_000;

impl Lowering<'_> {
    pub(super) fn dependence(&mut self, body: &Body, values: &Values) -> Result<(), InputError> {
        let shape = Shape::of(body, values);
        self.tracking_cost += shape.cost;
        if self.tracking_cost > MAX_TRACKING_COST {
            let message = format!(
                "`{}` has too many variables for its nesting and its returns",
                body.held
            );
            return Err(InputError::new(message).with_help("split it, or flatten its blocks"));
        }
        let mut flow = Flow::new(&mut self.facts, body.id);
        let mut locals = Vec::new();
        for (position, (node, argument)) in body
            .arguments
            .iter()
            .zip(&body.function.arguments)
            .enumerate()
        {
            flow.parameter(&mut self.facts, position, node);
            let is_tracked = self.pointer_space(argument) == Some(AddressSpace::Function);
            locals.push(is_tracked.then(|| flow.pointee(&mut self.facts, position, node)));
        }
        // An initializer is constant, so the variable's own node will do for its first value.
        locals.extend(
            body.locals
                .iter()
                .map(|node| Some(flow.declare(node, node))),
        );
        let mut walk = Walk {
            facts: &mut self.facts,
            flow,
            body,
            values,
            shape: &shape,
            locals,
            pending: body
                .function
                .expressions
                .iter()
                .map(|(_, e)| (evaluator(e) == Evaluator::Emit).then_some(e))
                .collect(),
        };
        walk.block(0);
        walk.flow.finish(walk.facts);
        Ok(())
    }
}

struct Walk<'a> {
    facts: &'a mut Facts,
    flow: Flow,
    body: &'a Body<'a>,
    values: &'a Values,
    shape: &'a Shape,
    /// The flow's name for each [`Memory::Tracked`].
    locals: Vec<Option<Local>>,
    /// The expressions that still wait for their `Emit`.
    pending: Vec<Option<&'a Expression>>,
}

impl Walk<'_> {
    fn block(&mut self, block: usize) {
        stacker::maybe_grow(64 * 1024, 1024 * 1024, || {
            for at in self.body.outline.children(block) {
                if self.flow.is_live() {
                    self.step(at);
                }
            }
        });
    }

    fn step(&mut self, at: usize) {
        let node = self.body.step(at).0;
        let kind = self.body.outline[at].kind;
        // A call with a result is its value too, which `end_call` ties to control.
        if !matches!(
            kind,
            Kind::Statement(
                S::Emit(_)
                    | S::Call {
                        result: Some(_),
                        ..
                    }
            )
        ) {
            self.facts.depends(node, self.flow.control());
        }
        let statement = match kind {
            Kind::Statement(statement) => statement,
            Kind::BreakIf(condition) => {
                let tested = self.tested(at, condition);
                return self.flow.break_if(self.facts, tested, tested);
            }
            Kind::Part(..) | Kind::Case(_) => return,
        };
        match *statement {
            S::Emit(ref range) => covered(range, self.body).for_each(|index| self.evaluate(index)),
            S::Block(_) => {
                let block = self.flow.begin_block();
                self.block(at);
                self.flow.end_block(block);
            }
            S::If { .. } => self.if_chain(at),
            S::Switch { selector, .. } => self.switch(at, selector),
            S::Loop {
                ref continuing,
                break_if,
                ..
            } => {
                let is_plain = continuing.is_empty() && break_if.is_none();
                self.repeat(
                    at,
                    if is_plain {
                        LoopKind::Plain
                    } else {
                        LoopKind::Continuing
                    },
                );
            }
            S::Break => self.flow.break_out(self.facts, node),
            S::Continue => self.flow.continue_on(self.facts, node),
            S::Return { value } => {
                self.flow
                    .leave(self.facts, node, value.map(|value| self.value(value)))
            }
            // Like `discard`, it only demotes the invocation to a helper.
            S::Kill => {}
            S::Store { pointer, value } => {
                if let Some(pointer) = self.values.get(pointer) {
                    self.store(node, pointer, self.value(value));
                }
            }
            S::Call {
                ref arguments,
                result,
                ..
            } => self.call(node, arguments, result.is_some()),
            _ => self.builtin(at),
        }
    }

    fn evaluate(&mut self, index: usize) {
        let Some(expression) = self.pending[index].take() else {
            return;
        };
        let node = self.values.at(index).node.0;
        self.facts.depends(node, self.flow.control());
        if spelling::expression_builtin(expression).is_some() {
            self.flow.builtin_call(self.facts, node);
        }
        if let Some(local) =
            pointer_read(expression).and_then(|pointer| self.local(self.values.get(pointer)?))
        {
            self.facts.depends(node, self.flow.load(local));
        }
    }

    fn if_chain(&mut self, first: usize) {
        let outline = &self.body.outline;
        let mut branch = self.flow.begin_if();
        let mut at = first;
        while let Kind::Statement(&S::If { condition, .. }) = outline[at].kind {
            let (accept, reject) = (at + 1, outline[at + 1].end);
            self.test(at, Role::If, condition);
            self.arm(&mut branch, |walk| walk.block(accept));
            let Some(next) = self.shape.else_if(reject) else {
                self.arm(&mut branch, |walk| walk.block(reject));
                break;
            };
            stacker::maybe_grow(64 * 1024, 1024 * 1024, || {
                outline
                    .children(reject)
                    .take_while(|&step| step != next)
                    .for_each(|step| self.step(step));
            });
            self.facts
                .depends(self.body.step(next), self.flow.control());
            at = next;
        }
        self.flow
            .end_branch(self.facts, self.body.step(first).0, branch);
    }

    fn switch(&mut self, at: usize, selector: Handle<Expression>) {
        let outline = &self.body.outline;
        let case = |at: usize| match outline[at].kind {
            Kind::Case(case) => Some((at, case)),
            _ => None,
        };
        let cases: Vec<_> = outline.children(at).filter_map(case).collect();
        let mut branch = self.flow.begin_switch();
        self.test(at, Role::Switch, selector);
        // Cases that fall into one another are one arm, which may skip all but the last.
        for run in cases.split_inclusive(|(_, case)| !case.fall_through) {
            let Some((&(last, _), earlier)) = run.split_last() else {
                continue;
            };
            self.arm(&mut branch, |walk| {
                for &(at, _) in earlier.iter().filter(|(_, case)| !case.body.is_empty()) {
                    let mut entry = walk.flow.begin_if();
                    walk.arm(&mut entry, |walk| walk.block(at));
                    walk.arm(&mut entry, |_| {});
                    walk.flow
                        .end_branch(walk.facts, walk.body.step(at).0, entry);
                }
                walk.block(last);
            });
        }
        if !cases
            .iter()
            .any(|(_, case)| case.value == SwitchValue::Default)
        {
            self.arm(&mut branch, |_| {});
        }
        self.flow
            .end_branch(self.facts, self.body.step(at).0, branch);
    }

    fn test(&mut self, at: usize, role: Role, condition: Handle<Expression>) {
        let tested = self.tested(at, condition);
        self.flow.test(self.facts, tested, role, tested);
    }

    /// A node for `condition` that has the place of the statement which tests it.
    fn tested(&mut self, at: usize, condition: Handle<Expression>) -> Node {
        let tested = self.facts.node_at(self.body.step(at));
        self.facts.depends(tested, self.value(condition));
        tested
    }

    fn arm(&mut self, branch: &mut Branch, walk: impl FnOnce(&mut Self)) {
        let arm = self.flow.begin_arm();
        walk(self);
        self.flow.end_arm(branch, arm);
    }

    fn repeat(&mut self, at: usize, kind: LoopKind) {
        let outline = &self.body.outline;
        let assigned = self
            .shape
            .written(at..outline[at].end)
            .filter_map(|memory| self.locals[memory]);
        let mut looping =
            self.flow
                .begin_loop(self.facts, self.body.step(at).0, kind, assigned.collect());
        self.block(at + 1);
        self.flow.end_body(self.facts, &mut looping);
        self.block(outline[at + 1].end);
        self.flow.end_loop(self.facts, looping);
    }

    fn store(&mut self, at: Node, pointer: &Value, value: Node) {
        let Some(local) = self.local(pointer) else {
            return;
        };
        let is_whole = pointer.view.is_some_and(|view| view.is_whole);
        let old = (!is_whole).then(|| self.flow.load(local));
        let address = Some(pointer.node.0);
        self.flow.store(
            self.facts,
            at,
            local,
            Store {
                value,
                address,
                old,
            },
        );
        self.facts.version_at(Stmt(at), self.flow.load(local));
    }

    fn call(&mut self, at: Node, arguments: &[Handle<Expression>], has_result: bool) {
        let mut call = self.flow.begin_call(self.facts, at);
        for (position, &argument) in arguments.iter().enumerate() {
            let Some(argument) = self.values.get(argument) else {
                continue;
            };
            let pointee = self
                .local(argument)
                .zip(argument.view)
                .map(|(local, view)| {
                    if view.is_whole {
                        Pointee::Whole(local)
                    } else {
                        Pointee::Part(local)
                    }
                });
            self.flow
                .pass(self.facts, &mut call, position, argument.node.0, pointee);
        }
        self.flow
            .end_call(self.facts, call, has_result.then_some(at));
    }

    /// A built-in statement. One that is given a local variable, such as a ray query, reads and
    /// writes it.
    fn builtin(&mut self, at: usize) {
        let node = self.body.step(at).0;
        self.flow.builtin_call(self.facts, node);
        let written = self
            .shape
            .written(at..at + 1)
            .filter_map(|memory| self.locals[memory]);
        for local in distinct(written) {
            self.facts.depends(node, self.flow.load(local));
            let store = Store {
                value: node,
                address: None,
                old: None,
            };
            self.flow.store(self.facts, node, local, store);
        }
    }

    fn local(&self, pointer: &Value) -> Option<Local> {
        match pointer.view?.memory {
            Memory::Tracked(memory) => self.locals[memory],
            Memory::Untracked(..) => None,
        }
    }

    /// The node of an operand. One that dangles adds nothing to control.
    fn value(&self, handle: Handle<Expression>) -> Node {
        self.values
            .get(handle)
            .map_or(self.flow.control(), |value| value.node.0)
    }
}
