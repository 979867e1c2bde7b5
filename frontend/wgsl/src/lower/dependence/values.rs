//! The dependences of expressions. Each is its own node; that of a reference stands for its address
//! until it is loaded.

use shadelog_facts::{Access, Keyword, Node, Role, Space};
use shadelog_flow::{Pointee, Store, depend_on_each};

use super::Walk;
use crate::arena::{Id, List};
use crate::check::builtins::Effect;
use crate::check::program::{Class, Meaning, View};
use crate::syntax::ast::{Binary, Expr, ExprId, ExprKind, Function};
use crate::syntax::operator::BinaryOp;

impl Walk<'_, '_> {
    pub(super) fn value(&mut self, id: ExprId) -> Node {
        let (program, node) = (self.out.program, self.out.nodes.expr(id).into());
        let info = &program.exprs[id];
        match (program.ast.exprs[id].kind, info.meaning) {
            (ExprKind::Binary(binary), _) if matches!(binary.op, BinaryOp::And | BinaryOp::Or) => {
                self.nested(|this| this.short_circuit(node, binary));
            }
            (ExprKind::Binary(binary), _) => self.operands(node, [binary.left, binary.right]),
            // Tint takes the index before the base.
            (ExprKind::Index(base, index), _) => self.operands(node, [index, base]),
            (ExprKind::Unary(_, inner) | ExprKind::Member(inner, _), _) => {
                self.operands(node, [inner])
            }
            (ExprKind::Call(_, arguments), Meaning::Call(callee)) => {
                self.nested(|this| this.call(node, callee, arguments));
            }
            (ExprKind::Call(_, arguments), Meaning::Unknown) => {
                for argument in program.ast.items(arguments) {
                    self.nested(|this| this.value(argument));
                    if let Some(view) = program.exprs[argument].pointer() {
                        self.forget(node, view.root);
                    }
                }
                self.out.facts.depends(node, self.flow.control());
            }
            (ExprKind::Call(_, arguments), meaning) => {
                self.operands(node, program.ast.items(arguments));
                if arguments.is_empty() {
                    self.out.facts.depends(node, self.flow.control());
                }
                if let Meaning::Builtin(_, effect) = meaning {
                    self.builtin_call(node, effect, arguments);
                }
            }
            (_, meaning) => {
                self.out.facts.depends(node, self.flow.control());
                if let Meaning::Var(var) = meaning
                    && matches!(
                        program.ast.vars[var].keyword,
                        Keyword::Let | Keyword::Parameter
                    )
                {
                    self.out.facts.depends(node, self.out.nodes.var(var));
                }
            }
        }
        if info.class == Class::Loaded {
            self.load(id);
        }
        node
    }

    #[inline]
    fn operands(&mut self, node: Node, operands: impl IntoIterator<Item = ExprId>) {
        self.nested(|this| {
            for operand in operands {
                let value = this.value(operand);
                this.out.facts.depends(node, value);
            }
        });
    }

    /// Makes the reference `id` depend on what its memory holds.
    pub(super) fn load(&mut self, id: ExprId) {
        let (Some(view), node) = (
            self.out.program.exprs[id].view,
            self.out.nodes.expr(id).into(),
        ) else {
            return;
        };
        let space = self.memory(view).0;
        match self.locals[view.root] {
            // Through a `let`, Tint tracks any pointer parameter like a local variable.
            Some(local) if space == Space::Function || view.is_aliased => {
                let version = self.flow.load(local);
                self.out
                    .facts
                    .loaded_version(self.out.nodes.expr(id), version);
                self.out.facts.depends(node, version);
            }
            // Tint sees no load where the result of `bufferView` is read without a `let` between.
            _ if view.is_call => {}
            _ => self.untracked(node, view),
        }
    }

    /// The address of `target`, with the value `old`. To Tint, an update through a pointer parameter
    /// reads what was last stored through it, though other invocations can write that memory too.
    pub(super) fn updated_place(&mut self, target: ExprId, old: Node) -> Node {
        let operands = match self.out.program.ast.exprs[target].kind {
            ExprKind::Index(base, index) => [Some(base), Some(index)],
            ExprKind::Unary(_, inner) | ExprKind::Member(inner, _) => [Some(inner), None],
            _ => [None, None],
        };
        let [base, index] = operands.map(|id| Some(self.out.nodes.expr(id?).into()));
        let place = self.out.facts.node_at(self.out.nodes.expr(target));
        depend_on_each(self.out.facts, place, [base, index, Some(old)]);
        place
    }

    pub(super) fn memory(&self, view: View) -> (Space, Access) {
        self.out.program.vars[view.root]
            .memory
            .unwrap_or((Space::Other, Access::Read))
    }

    fn untracked(&mut self, node: Node, view: View) {
        let (space, access) = self.memory(view);
        self.out
            .facts
            .memory_input(node, self.out.nodes.var(view.root), space, access);
    }

    fn short_circuit(
        &mut self,
        node: Node,
        Binary {
            op, left, right, ..
        }: Binary,
    ) {
        let left = self.value(left);
        let mut branch = self.flow.begin_if();
        self.flow.test(
            self.out.facts,
            left,
            if op == BinaryOp::And {
                Role::And
            } else {
                Role::Or
            },
            left,
        );
        let arm = self.flow.begin_arm();
        let right = self.value(right);
        self.flow.end_arm(&mut branch, arm);
        self.arm(&mut branch, None);
        self.flow.end_branch(self.out.facts, node, branch);
        self.out.facts.depends(node, left);
        self.out.facts.depends(node, right);
    }

    fn call(&mut self, node: Node, callee: Id<Function>, arguments: List<Expr>) {
        let program = self.out.program;
        let mut call = self.flow.begin_call(self.out.facts, node);
        for (position, argument) in program.ast.items(arguments).enumerate() {
            let value = self.value(argument);
            let pointee =
                program.exprs[argument]
                    .pointer()
                    .map(|view| match self.locals[view.root] {
                        Some(local) if view.is_whole => Pointee::Whole(local),
                        Some(local) => Pointee::Part(local),
                        None => {
                            let read = self.out.facts.node_at(value);
                            self.untracked(read, view);
                            Pointee::Untracked(read)
                        }
                    });
            self.flow
                .pass(self.out.facts, &mut call, position, value, pointee);
        }
        self.flow.end_call(
            self.out.facts,
            call,
            program.functions[callee].result.map(|_| node),
        );
    }

    fn builtin_call(&mut self, node: Node, effect: Effect, arguments: List<Expr>) {
        if effect == Effect::Const {
            return;
        }
        self.flow.builtin_call(self.out.facts, node);
        // Only wgpu's functions, such as those on ray queries, take a pointer to a local.
        let first = self.out.program.ast.nth(arguments, 0);
        if let Some(view) = first.and_then(|first| self.out.program.exprs[first].pointer())
            && let (Some(local), (Space::Function, _)) = (self.locals[view.root], self.memory(view))
        {
            self.out.facts.depends(node, self.flow.load(local));
            if effect == Effect::Updates {
                self.flow.store(
                    self.out.facts,
                    node,
                    local,
                    Store {
                        value: node,
                        address: None,
                        old: None,
                    },
                );
            }
        }
    }
}
