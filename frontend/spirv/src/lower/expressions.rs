//! Literals, operators, calls and accesses to memory.

use rspirv::spirv::{GroupOperation, Op};
use shadelog_facts::{Expr, ExprKind, Function, Relation, Type, Variable};

use super::memory::{Effect, effects};
use super::{Lowering, Memory};
use crate::code::Instruction;
use crate::grammar::number::Number;
use crate::vocabulary;

impl Lowering<'_> {
    pub(super) fn expressions(&mut self, memory: &Memory) {
        let (spirv, code) = (self.spirv, &self.spirv.code);
        for constant in spirv
            .module_scope()
            .filter(|i| i.is_constant() && !i.is_specialisable())
        {
            self.literal(constant);
        }
        for function in &spirv.functions {
            let f = Function(self.node(function.head(code)));
            for instruction in code.range(function.instructions.clone()) {
                let kind = vocabulary::expression_kind(instruction);
                if let Some(kind) = kind {
                    self.expression(instruction, kind);
                }
                let marks_block = matches!(instruction.op(), Op::Label | Op::LoopMerge);
                if kind.is_some() || marks_block || effects(instruction).next().is_some() {
                    self.facts.in_function(self.node(instruction), f);
                    self.accesses(instruction, memory);
                }
            }
        }
    }

    fn literal(&mut self, constant: Instruction) {
        let e = Expr(self.node(constant));
        let is_composite = constant.op() == Op::ConstantComposite;
        self.typed(
            constant,
            if is_composite {
                ExprKind::Construct
            } else {
                ExprKind::Literal
            },
        );
        self.facts.const_expression(e);
        let number = self
            .spirv
            .code
            .literal_type(constant.op(), constant.result_type());
        match (constant.op(), constant.integer(), number) {
            (Op::ConstantComposite, ..) => self.construct(constant),
            (Op::ConstantTrue, ..) => self.facts.bool_value(e, 1),
            (Op::ConstantFalse, ..) => self.facts.bool_value(e, 0),
            (_, Some(value), _) => self.facts.integer(e, value),
            (_, _, Some(float @ Number::Float { .. }))
                if self.facts.wants(Relation::FloatValue) =>
            {
                let value = self.facts.symbol(&float.spell(constant.operands()));
                self.facts.float_value(e, value);
            }
            _ => {}
        }
    }

    fn expression(&mut self, it: Instruction, kind: ExprKind) {
        let e = Expr(self.node(it));
        self.typed(it, kind);
        let [first, second] = [0, 1].map(|at| it.input(at).map(|input| Expr(self.node(input))));
        match (kind, first, second) {
            (ExprKind::Name, Some(source), _) if it.input(0).is_some_and(|v| v.is_variable()) => {
                self.facts.refers_to(e, Variable(source.0));
            }
            (ExprKind::Unary, Some(operand), _) => {
                let op = self
                    .facts
                    .symbol(vocabulary::unary_operator(it.op()).unwrap_or_default());
                self.facts.unary(e, op, operand);
            }
            (ExprKind::Binary, Some(left), Some(right)) => {
                let op = self
                    .facts
                    .symbol(vocabulary::binary_operator(it.op()).unwrap_or_default());
                self.facts.binary(e, op, left, right);
            }
            (ExprKind::Index, Some(base), _) if self.facts.wants(Relation::Index) => {
                let mut subscripts =
                    Vec::from_iter(it.inputs().skip(1).map(|i| Expr(self.node(i))));
                subscripts.sort_unstable();
                subscripts.dedup();
                for subscript in subscripts {
                    self.facts.index(e, base, subscript);
                }
            }
            (ExprKind::Call, Some(callee), _) => {
                self.facts.call(e, Function(callee.0));
                self.arguments(it);
            }
            (ExprKind::BuiltinCall, ..) => {
                let name = self.facts.symbol(&vocabulary::builtin_name(it));
                self.facts.builtin_call(e, name);
                if it.op() == Op::GroupNonUniformBallotBitCount
                    && it.operand(1) == GroupOperation::Reduce as u32
                {
                    self.facts.counts_whole_ballot(e);
                }
                self.arguments(it);
            }
            (ExprKind::Construct, ..) => self.construct(it),
            _ => {}
        }
    }

    fn typed(&mut self, value: Instruction, kind: ExprKind) {
        let e = Expr(self.node(value));
        self.facts.expression(e, kind);
        let stored = value.pointee().filter(|_| kind == ExprKind::Index);
        if let Some(ty) = stored.or(value.ty()).filter(|ty| ty.op() != Op::TypeVoid) {
            self.facts.type_of(e, Type(self.node(ty)));
        }
    }

    fn construct(&mut self, value: Instruction) {
        if let Some(ty) = value.ty() {
            self.facts
                .construct(Expr(self.node(value)), Type(self.node(ty)));
        }
        self.arguments(value);
    }

    fn arguments(&mut self, call: Instruction) {
        for (position, argument) in (0..).zip(vocabulary::arguments(call)) {
            self.facts
                .argument(self.node(call), position, self.node(argument));
        }
    }

    /// A pointer may be used many times, so `read` and `write` name the instruction that uses it.
    fn accesses(&mut self, instruction: Instruction, memory: &Memory) {
        let e = Expr(self.node(instruction));
        let root = |pointer| Some(Variable(self.node_of(memory.view(pointer).root? as usize)));
        let viewed = root(instruction).filter(|_| instruction.points_into().is_some());
        let accesses =
            effects(instruction).filter_map(|(pointer, effect)| Some((root(pointer)?, effect)));
        let mut accesses =
            Vec::from_iter(accesses.filter(|_| instruction.op() != Op::FunctionCall));
        if let Some(root) = viewed {
            self.facts.view_of(e, root);
        }
        accesses.sort_unstable();
        for same_root in accesses.chunk_by(|a, b| a.0 == b.0) {
            let root = same_root[0].0;
            if same_root.iter().any(|&(_, effect)| effect != Effect::Write) {
                self.facts.read(e, root);
            }
            if same_root.iter().any(|&(_, effect)| effect != Effect::Read) {
                self.facts.write(e, root);
            }
        }
    }
}
