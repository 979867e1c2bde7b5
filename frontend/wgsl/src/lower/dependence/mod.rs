//! The dependence graph: walks each function's statements in the order in which they run.

mod values;

use shadelog_facts::{Keyword, Node, Role, Space, Stage};
use shadelog_flow::{Flow, Local, LoopKind, Store};

use super::Writer;
use crate::arena::{Arena, Id, List};
use crate::check::types::Type;
use crate::fault::Fault;
use crate::limits;
use crate::syntax::ast::{
    Case, Decl, ExprId, ForHeader, Function, Stmt, StmtId, StmtKind, Var, VarId,
};

struct Walk<'w, 'a> {
    out: &'w mut Writer<'a>,
    flow: Flow,
    /// The variables that the graph tracks.
    locals: &'w mut Arena<Var, Option<Local>>,
    depth: u32,
}

impl Writer<'_> {
    pub(super) fn dependence(&mut self) -> Result<(), Fault> {
        let program = self.program;
        let mut locals = Arena::default();
        locals.cover(&program.ast.vars);
        let mut steps = 0;
        for declared in &program.decls {
            let Decl::Function(id) = declared.decl else {
                continue;
            };
            let function = program.ast.functions[id];
            if let Some(stage) = program.functions[id].stage {
                for parameter in program.ast.items(function.parameters) {
                    if steps <= limits::FLOW_STEPS {
                        steps += self.stage_inputs(parameter, stage);
                    }
                }
            }
            let mut flow = Flow::new(self.facts, self.nodes.function(id));
            flow.set_budget(limits::FLOW_STEPS.saturating_sub(steps));
            steps += Walk {
                out: self,
                flow,
                locals: &mut locals,
                depth: 0,
            }
            .function(id);
            if steps > limits::FLOW_STEPS || self.facts.node_count() > limits::NODES {
                let message = "the module's data flow is too large to follow";
                let help = "it grows with the variables assigned times the depth of their blocks, \
                    and with the inputs of entry points";
                return Err(Fault::new(function.ident.span, message).help(help));
            }
        }
        Ok(())
    }

    /// Returns the steps taken, as many entry points may share one large struct.
    fn stage_inputs(&mut self, parameter: VarId, stage: Stage) -> usize {
        const STEPS_PER_ROW: usize = 100;
        let (program, node) = (self.program, self.nodes.var(parameter));
        let mut parts = vec![(Node::from(node), program.ast.vars[parameter].attributes)];
        if let Type::Struct(record) = program.types.all[program.vars[parameter].ty] {
            let part = |id| {
                Some((
                    self.nodes.field(id).into(),
                    program.ast.members[program.types.fields[id].decl?].attributes,
                ))
            };
            parts = program.types.records[record]
                .fields()
                .filter_map(part)
                .collect();
        }
        let mut steps = 0;
        for (part, attributes) in parts {
            steps += STEPS_PER_ROW + attributes.len();
            let builtin = self
                .builtin_value(attributes)
                .unwrap_or_else(|| self.facts.symbol("location"));
            self.facts.stage_input(node, part, builtin, stage);
        }
        steps
    }
}

impl Walk<'_, '_> {
    fn function(mut self, id: Id<Function>) -> usize {
        let program = self.out.program;
        let function = program.ast.functions[id];
        for (position, parameter) in program.ast.items(function.parameters).enumerate() {
            let node = self.out.nodes.var(parameter).into();
            self.flow.parameter(self.out.facts, position, node);
            if program.vars[parameter].memory.is_some() {
                self.locals[parameter] = Some(self.flow.pointee(self.out.facts, position, node));
            }
        }
        self.body(function.body);
        self.flow.finish(self.out.facts)
    }

    /// Walks a block that is part of a function or of another statement.
    fn body(&mut self, block: StmtId) {
        if self.flow.is_live() {
            self.out
                .facts
                .depends(self.out.nodes.stmt(block), self.flow.control());
        }
        self.sequence(self.out.program.ast.continuing(block).0);
    }

    fn sequence(&mut self, statements: List<Stmt>) {
        for id in self.out.program.ast.items(statements) {
            let is_too_large =
                self.flow.is_exhausted() || self.out.facts.node_count() > limits::NODES;
            if !self.flow.is_live() || is_too_large {
                break;
            }
            self.nested(|this| this.statement(id));
        }
    }

    #[inline]
    fn nested<T>(&mut self, level: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = limits::descend(self.depth, || level(self));
        self.depth -= 1;
        result
    }

    fn statement(&mut self, id: StmtId) {
        let at = self.out.nodes.stmt(id).into();
        self.out.facts.depends(at, self.flow.control());
        match self.out.program.ast.stmts[id].kind {
            StmtKind::Block(statements) => {
                let block = self.flow.begin_block();
                self.sequence(statements);
                self.flow.end_block(block);
            }
            StmtKind::Declare(var) => self.declare(var),
            StmtKind::Assign { target, op, value } => self.assign(at, target, op.is_some(), value),
            StmtKind::Phony(value) | StmtKind::Call(value) => drop(self.value(value)),
            StmtKind::If { .. } => self.if_chain(id),
            StmtKind::Switch {
                selector, cases, ..
            } => self.switch(at, selector, cases),
            StmtKind::Loop { body } => self.looping(id, body),
            StmtKind::For {
                header,
                body,
                is_while,
            } => self.for_loop(id, header, body, is_while),
            StmtKind::Break => self.flow.break_out(self.out.facts, at),
            StmtKind::Continue => self.flow.continue_on(self.out.facts, at),
            StmtKind::BreakIf(condition) => {
                let value = self.value(condition);
                self.flow.break_if(self.out.facts, value, value);
            }
            StmtKind::Return(value) => {
                let value = value.map(|value| self.value(value));
                self.flow.leave(self.out.facts, at, value);
            }
            StmtKind::Unknown => {
                let program = self.out.program;
                let range = &program.stmts[id].assigned;
                for &root in &program.assigned[range.start as usize..range.end as usize] {
                    self.forget(at, root);
                }
            }
            StmtKind::Continuing(_) | StmtKind::Discard | StmtKind::ConstAssert(_) => {}
        }
    }

    /// Something unknown at `at` may have given `root` any value.
    fn forget(&mut self, at: Node, root: VarId) {
        if let Some(local) = self.locals[root] {
            self.flow.forget(self.out.facts, at, local);
        }
    }

    fn declare(&mut self, id: VarId) {
        let (var, node) = (
            self.out.program.ast.vars[id],
            Node::from(self.out.nodes.var(id)),
        );
        if var.keyword == Keyword::Const {
            return;
        }
        let value = var.init.map(|init| self.value(init));
        self.out
            .facts
            .depends(node, value.unwrap_or(self.flow.control()));
        if var.keyword == Keyword::Var {
            self.locals[id] = Some(self.flow.declare(node, node));
        }
    }

    /// As in Tint, the target and its old value come before the right side.
    fn assign(&mut self, at: Node, target: ExprId, is_update: bool, value: Option<ExprId>) {
        let mut address = self.value(target);
        let view = self.out.program.exprs[target].view;
        let tracked = view.and_then(|view| Some((self.locals[view.root]?, view.is_whole)));
        let old = tracked.map(|(local, _)| self.flow.load(local));
        if is_update {
            self.load(target);
            if let (Some(view), Some(old)) = (view, old)
                && self.memory(view).0 != Space::Function
            {
                address = self.updated_place(target, old);
            }
        }
        let value = value.map_or(address, |value| self.value(value));
        if let Some((local, is_whole)) = tracked {
            let store = Store {
                value,
                address: Some(address),
                old: old.filter(|_| !is_whole),
            };
            self.flow.store(self.out.facts, at, local, store);
            self.out
                .facts
                .version_at(shadelog_facts::Stmt(at), self.flow.load(local));
        }
    }

    fn if_chain(&mut self, first: StmtId) {
        let ast = &self.out.program.ast;
        let (mut branch, mut rest) = (None, Some(first));
        while let Some(id) = rest
            && let StmtKind::If {
                condition,
                then,
                otherwise,
            } = ast.stmts[id].kind
        {
            if id != first {
                self.out
                    .facts
                    .depends(self.out.nodes.stmt(id), self.flow.control());
            }
            let value = self.value(condition);
            let branch = branch.get_or_insert_with(|| self.flow.begin_if());
            self.flow.test(self.out.facts, value, Role::If, value);
            self.arm(branch, Some(then));
            rest = otherwise;
        }
        if let Some(mut branch) = branch {
            self.arm(&mut branch, rest);
            self.flow
                .end_branch(self.out.facts, self.out.nodes.stmt(first).into(), branch);
        }
    }

    fn switch(&mut self, at: Node, selector: ExprId, cases: List<Case>) {
        let ast = &self.out.program.ast;
        let value = self.value(selector);
        let mut branch = self.flow.begin_switch();
        self.flow.test(self.out.facts, value, Role::Switch, value);
        for case in ast.items(cases) {
            self.arm(&mut branch, Some(ast.cases[case].body));
        }
        if cases.is_empty() {
            self.arm(&mut branch, None);
        }
        self.flow.end_branch(self.out.facts, at, branch);
    }

    fn arm(&mut self, branch: &mut shadelog_flow::Branch, block: Option<StmtId>) {
        let arm = self.flow.begin_arm();
        if let Some(block) = block {
            self.body(block);
        }
        self.flow.end_arm(branch, arm);
    }

    fn begin_loop(&mut self, id: StmtId, kind: LoopKind) -> shadelog_flow::Loop {
        let program = self.out.program;
        let range = &program.stmts[id].assigned;
        let roots = &program.assigned[range.start as usize..range.end as usize];
        let assigned = roots.iter().filter_map(|&root| self.locals[root]).collect();
        self.flow.begin_loop(
            self.out.facts,
            self.out.nodes.stmt(id).into(),
            kind,
            assigned,
        )
    }

    fn looping(&mut self, id: StmtId, body: StmtId) {
        let ast = &self.out.program.ast;
        let continuing = ast.continuing(body).1.map(|(_, block)| block);
        let kind = if continuing.is_none_or(|block| ast.statements(block).is_empty()) {
            LoopKind::Plain
        } else {
            LoopKind::Continuing
        };
        let mut looping = self.begin_loop(id, kind);
        self.body(body);
        self.flow.end_body(self.out.facts, &mut looping);
        if let Some(block) = continuing {
            self.body(block);
        }
        self.flow.end_loop(self.out.facts, looping);
    }

    fn for_loop(&mut self, id: StmtId, header: ForHeader, body: StmtId, is_while: bool) {
        if let Some(init) = header.init {
            self.statement(init);
        }
        let mut looping = self.begin_loop(
            id,
            if is_while {
                LoopKind::While
            } else {
                LoopKind::For
            },
        );
        if let Some(condition) = header.condition {
            let value = self.value(condition);
            self.flow
                .loop_test(self.out.facts, &mut looping, value, value);
        }
        self.body(body);
        self.flow.end_body(self.out.facts, &mut looping);
        if let Some(update) = header.update.filter(|_| self.flow.is_live()) {
            self.statement(update);
        }
        self.flow.end_loop(self.out.facts, looping);
    }
}
