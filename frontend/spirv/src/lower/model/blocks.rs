//! Functions, their blocks, and the ways between those.

use rspirv::grammar::reflect::is_block_terminator;
use rspirv::spirv::Op;
use shadelog_facts::{Function, Operator, Stmt, Variable};
use shadelog_model::{Label, Literal, Of, Val};

use super::{Meaning, Model};
use crate::code::{Id, Instruction};
use crate::lower::blocks::{Blocks, Exit};
use crate::read::layout;
use crate::vocabulary;

impl<'a> Model<'a> {
    pub(super) fn function(&mut self, function: &'a layout::Function) {
        let code = &self.spirv.code;
        let blocks = Blocks { code, function };
        self.builder.begin(Function(self.node(function.head(code))));
        self.inputs.clear();
        for parameter in function.parameters(code) {
            self.parameter(parameter);
        }
        // No edge may lead to the model's entry, and none leads to the first block of a valid module.
        let is_entered_again = (0..blocks.len()).any(|block| blocks.successors(block).contains(&0));
        let labels = Vec::from_iter((0..blocks.len()).map(|block| match block {
            0 if !is_entered_again => self.builder.current(),
            _ => self.builder.label(self.node(blocks.label(block))),
        }));
        if is_entered_again {
            self.builder.jump(labels[0]);
        }
        for (block, &label) in labels.iter().enumerate() {
            if label != self.builder.current() {
                self.builder.enter(label);
            }
            for it in blocks.instructions(block) {
                self.instruction(it);
            }
            self.exit(blocks.terminator(block), blocks.exit(block), &labels);
        }
        let body = code.range(function.instructions.clone());
        for phi in body.filter(|it| it.op() == Op::Phi) {
            let label = |id| Some(labels[blocks.block(code.definition(id)?)?]);
            self.phi_inputs(phi, label);
        }
        self.builder.end();
    }

    fn parameter(&mut self, it: Instruction<'a>) {
        let (variable, of) = (Variable(self.node(it)), self.of(it));
        self.meanings[it.index] = Some(match it.points_into() {
            None => Meaning::Value(self.builder.parameter(variable, of)),
            Some(_) if self.by_value.contains(&it.index) => {
                Meaning::Contents(self.builder.parameter(variable, of))
            }
            Some(_) => Meaning::Value(self.builder.pointer_parameter(variable, of)),
        });
    }

    fn instruction(&mut self, it: Instruction<'a>) {
        let op = it.op();
        // Of the instructions that compute nothing, only a print needs its operands.
        let is_print = it.set().0.is_inert() && !it.set().0.is_debug_info();
        if it.is_inert() && !is_print
            || matches!(op, Op::Label | Op::SelectionMerge | Op::LoopMerge)
        {
            return;
        }
        if it.is_variable() {
            return self.local(it);
        }
        self.builder.statement(Stmt(self.node(it)));
        if is_block_terminator(op) || self.access(it).is_some() {
            return;
        }
        let value = match op {
            Op::Phi => Some(self.builder.phi(self.of(it))),
            Op::FunctionCall => self.call(it),
            Op::DemoteToHelperInvocation => {
                Some(self.builder.push(Operator::Discard, &[], self.of(it)))
            }
            _ => (self.computed(it, op, it.operands())).or_else(|| self.built_in(it)),
        };
        let value = value.unwrap_or_else(|| self.unknown(it));
        self.define(it, value);
    }

    fn call(&mut self, it: Instruction<'a>) -> Option<Val> {
        let callee = it.input(0)?;
        let mut parameters = self
            .spirv
            .function_at(callee.index)?
            .parameters(&self.spirv.code);
        let arguments = Vec::from_iter(vocabulary::arguments(it).map(|argument| {
            match parameters
                .next()
                .is_some_and(|it| self.by_value.contains(&it.index))
            {
                true => self.contents(argument, self.typed(it, argument.pointee())),
                false => self.value(argument),
            }
        }));
        Some(
            self.builder
                .call(Function(self.node(callee)), &arguments, self.of(it)),
        )
    }

    fn exit(&mut self, last: Instruction<'a>, exit: Exit<'a>, labels: &[Label]) {
        let source = self.node(last);
        match exit {
            Exit::Jump(target) => self.builder.jump(labels[target]),
            Exit::Branch(condition, [if_true, if_false]) => {
                let condition = self.value(condition);
                self.builder
                    .branch(condition, labels[if_true], labels[if_false], source);
            }
            Exit::Switch(selector, cases, default) => {
                let of = self.typed(last, selector.ty());
                let case = |(value, target): (i128, usize)| {
                    (
                        self.builder.literal(Literal::Int(value), of),
                        labels[target],
                    )
                };
                let cases = Vec::from_iter(cases.into_iter().map(case));
                let selector = self.value(selector);
                self.builder
                    .switch(selector, &cases, labels[default], source);
            }
            Exit::End if matches!(last.op(), Op::Return | Op::ReturnValue) => {
                let result = last.input(0).map(|result| self.value(result));
                self.builder.leave(result, source);
            }
            Exit::End => {
                match last.op() {
                    Op::Unreachable => {}
                    Op::Kill | Op::TerminateInvocation => {
                        self.builder
                            .push(Operator::Discard, &[], Of::untyped(source));
                    }
                    _ => _ = self.unknown(last),
                }
                self.builder.stop();
            }
        }
    }

    fn phi_inputs(&mut self, it: Instruction<'a>, label: impl Fn(Id) -> Option<Label>) {
        let phi = self.value(it);
        for pair in it.operands().chunks_exact(2) {
            if let Some((input, from)) = self.spirv.code.definition(pair[0]).zip(label(pair[1])) {
                let input = self.value(input);
                self.builder.phi_input(phi, from, input);
            }
        }
    }
}
