//! Facts about expressions, and the memory that they touch.

use shadelog_facts::{self as facts, ExprKind as Kind, Node, Relation, Symbol};

use super::Writer;
use crate::arena::List;
use crate::check::builtins::Effect;
use crate::check::constants::Value;
use crate::check::program::{Class, ExprInfo, Meaning};
use crate::check::types::Scalar;
use crate::syntax::ast::{Expr, ExprId, ExprKind, StmtKind};
use crate::syntax::operator::{BinaryOp, UnaryOp};

/// The symbols of the operators met so far.
#[derive(Default)]
struct Operators {
    unary: [Option<Symbol>; UnaryOp::SPELLINGS.len()],
    binary: [Option<Symbol>; BinaryOp::SPELLINGS.len()],
}

impl Writer<'_> {
    pub(super) fn expressions(&mut self) {
        let mut operators = Operators::default();
        for (id, info) in self
            .program
            .exprs
            .iter()
            .filter(|(_, info)| info.meaning != Meaning::NotAValue)
        {
            let node = self.nodes.expr(id);
            let kind = self.expression(node, self.program.ast.exprs[id].kind, info, &mut operators);
            self.facts.expression(node, kind);
            self.type_of(node, info.ty);
            self.typing_of(id);
            if let Some(function) = info.function {
                self.facts.in_function(node, self.nodes.function(function));
            }
            if let Some(view) = info.view {
                self.facts.view_of(node, self.nodes.var(view.root));
            }
            match info.class {
                Class::Const => self.constant(node, info),
                Class::Loaded => self.access(id, Effect::Reads),
                Class::Override | Class::Runtime | Class::Reference => {}
            }
        }
        for (id, _) in self
            .program
            .stmts
            .iter()
            .filter(|(_, info)| info.function.is_some())
        {
            if let StmtKind::Assign { target, op, .. } = self.program.ast.stmts[id].kind {
                self.access(
                    target,
                    if op.is_some() {
                        Effect::Updates
                    } else {
                        Effect::Writes
                    },
                );
            }
        }
    }

    /// States that `parent` holds the expression `id`.
    #[inline]
    pub(super) fn operand(&mut self, parent: impl Into<Node>, id: ExprId) -> facts::Expr {
        let node = self.nodes.expr(id);
        self.facts.parent(node, parent);
        node
    }

    fn expression(
        &mut self,
        node: facts::Expr,
        kind: ExprKind,
        info: &ExprInfo,
        operators: &mut Operators,
    ) -> Kind {
        match kind {
            ExprKind::Number | ExprKind::Bool(_) | ExprKind::Text => Kind::Literal,
            ExprKind::Unknown => Kind::Unknown,
            ExprKind::Name(_) | ExprKind::Path(_) => {
                if let Meaning::Var(var) = info.meaning {
                    self.facts.refers_to(node, self.nodes.var(var));
                }
                Kind::Name
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.operand(node, operand);
                let symbol = || self.facts.symbol(UnaryOp::SPELLINGS[op as usize]);
                let op = *operators.unary[op as usize].get_or_insert_with(symbol);
                self.facts.unary(node, op, operand);
                Kind::Unary
            }
            ExprKind::Binary(binary) => {
                let (left, right) = (
                    self.operand(node, binary.left),
                    self.operand(node, binary.right),
                );
                let symbol = || self.facts.symbol(binary.op.spelling());
                let op = *operators.binary[binary.op as usize].get_or_insert_with(symbol);
                self.facts.binary(node, op, left, right);
                Kind::Binary
            }
            ExprKind::Index(base, index) => {
                let (base, index) = (self.operand(node, base), self.operand(node, index));
                self.facts.index(node, base, index);
                Kind::Index
            }
            ExprKind::Member(base, name) => {
                let base = self.operand(node, base);
                self.facts.member_access(node, base, name);
                Kind::Member
            }
            ExprKind::Call(_, arguments) => self.call(node, info, arguments),
        }
    }

    fn call(&mut self, node: facts::Expr, info: &ExprInfo, arguments: List<Expr>) -> Kind {
        let program = self.program;
        for (position, id) in (0..).zip(program.ast.items(arguments)) {
            let argument = self.operand(node, id);
            self.facts.argument(node, position, argument);
            if let Meaning::Builtin(_, effect) = info.meaning
                && program.exprs[id].pointer().is_some()
            {
                self.access(id, effect);
            }
            if let Meaning::Builtin(..) = info.meaning
                && self.facts.wants(Relation::ConstantLane)
            {
                self.constant_lanes(id);
            }
        }
        match info.meaning {
            Meaning::Call(function) => {
                self.facts.call(node, self.nodes.function(function));
                Kind::Call
            }
            Meaning::Builtin(name, _) => {
                self.facts.builtin_call(node, name);
                Kind::BuiltinCall
            }
            Meaning::Unknown => Kind::Unknown,
            _ => {
                self.facts.construct(node, self.nodes.ty(info.ty));
                Kind::Construct
            }
        }
    }

    fn constant_lanes(&mut self, id: ExprId) {
        let (program, node) = (self.program, self.nodes.expr(id));
        let ExprInfo { ty, value, .. } = program.exprs[id];
        let Some(value) = value.filter(|_| program.types.shape(ty).is_some()) else {
            return;
        };
        for (lane, value) in (0..).zip(program.values.lanes(value).iter()) {
            match *value {
                Value::Int(value) => self.facts.constant_lane(node, lane, value as f32),
                Value::Float(value) => self.facts.constant_lane(node, lane, value as f32),
                _ => {}
            }
        }
    }

    fn access(&mut self, id: ExprId, effect: Effect) {
        let Some(view) = self.program.exprs[id].view else {
            return;
        };
        let (node, root) = (self.nodes.expr(id), self.nodes.var(view.root));
        if matches!(effect, Effect::Reads | Effect::Updates) {
            self.facts.read(node, root);
        }
        if matches!(effect, Effect::Writes | Effect::Updates) {
            self.facts.write(node, root);
        }
    }

    fn constant(&mut self, node: facts::Expr, info: &ExprInfo) {
        self.facts.const_expression(node);
        match info.value.map(|value| self.program.values.all[value]) {
            Some(Value::Bool(value)) => self.facts.bool_value(node, value.into()),
            Some(Value::Int(..0)) if info.ty == Scalar::U64.ty() => {}
            Some(Value::Int(value)) => self.facts.integer(node, value.into()),
            Some(value @ Value::Float(_)) if self.facts.wants(Relation::FloatValue) => {
                let scalar = self.program.types.leaf(info.ty).unwrap_or(Scalar::F64);
                let value = self.facts.symbol(&value.decimal(scalar));
                self.facts.float_value(node, value);
            }
            _ => {}
        }
    }
}
