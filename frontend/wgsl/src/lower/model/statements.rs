//! Statements, as blocks and edges.

use shadelog_facts::{Keyword, Node, Operator};
use shadelog_model::{Label, Of};

use super::Walk;
use crate::arena::List;
use crate::check::types::Scalar;
use crate::syntax::ast::{Case, Decl, ExprId, ForHeader, StmtId, StmtKind, VarId};

/// A loop or a switch, with where its jumps go.
#[derive(Clone, Copy)]
pub(super) struct Target {
    statement: StmtId,
    exit: Label,
    /// A switch has none.
    continuing: Option<Label>,
}

impl Walk<'_> {
    pub(super) fn statement(&mut self, id: StmtId) {
        let (ast, at) = (&self.program.ast, self.nodes.stmt(id));
        let kind = ast.stmts[id].kind;
        // A loop stands for its header, and a `continuing` is known by its block.
        if !matches!(
            kind,
            StmtKind::Loop { .. } | StmtKind::For { .. } | StmtKind::Continuing(_)
        ) {
            self.model.statement(at);
        }
        let at = Node::from(at);
        match kind {
            StmtKind::Block(_) => {
                for inner in ast.items(ast.continuing(id).0) {
                    self.nested(|this| this.statement(inner));
                }
            }
            StmtKind::Declare(var) => self.declare(var),
            StmtKind::Assign { target, op, value } => self.assign(at, target, op, value),
            StmtKind::Phony(value) | StmtKind::Call(value) => _ = self.value(value),
            StmtKind::If { .. } => self.if_chain(id),
            StmtKind::Switch {
                selector, cases, ..
            } => self.switch(id, selector, cases),
            StmtKind::Loop { body } => {
                let header = ForHeader {
                    update: ast.continuing(body).1.map(|(_, block)| block),
                    ..ForHeader::default()
                };
                self.looping(id, header, body);
            }
            StmtKind::For { header, body, .. } => self.looping(id, header, body),
            StmtKind::Break => self.jump(self.target(id).map(|it| it.exit)),
            StmtKind::Continue => self.jump(self.target(id).and_then(|it| it.continuing)),
            StmtKind::BreakIf(condition) => {
                let condition = self.value(condition);
                if let Some(target) = self.target(id) {
                    let rest = self.model.label(at);
                    self.model.branch(condition, target.exit, rest, at);
                    self.model.enter(rest);
                }
            }
            StmtKind::Return(value) => {
                let value = value.map(|value| self.value(value));
                self.model.leave(value, at);
            }
            StmtKind::Discard => _ = self.model.push(Operator::Discard, &[], Of::untyped(at)),
            StmtKind::Unknown => self.unknown(id),
            StmtKind::Continuing(_) | StmtKind::ConstAssert(_) => {}
        }
    }

    fn target(&self, jump: StmtId) -> Option<Target> {
        let statement = self.program.stmts[jump].target?;
        (self.targets.iter().copied()).rfind(|target| target.statement == statement)
    }

    fn jump(&mut self, target: Option<Label>) {
        if let Some(target) = target {
            self.model.jump(target);
        }
    }

    fn declare(&mut self, id: VarId) {
        let (var, node) = (self.program.ast.vars[id], self.nodes.var(id));
        if var.keyword == Keyword::Const {
            return;
        }
        let first = var.init.map(|init| self.value(init));
        if var.keyword != Keyword::Var {
            self.names[id] = first;
            return;
        }
        let ty = self.program.vars[id].ty;
        let of = self.of(node, ty);
        // What skipped text names is not known to be only loaded and stored.
        let pointer = match self.program.doubted.contains(&Decl::Var(id)) {
            true => self.model.global(node, of),
            false => self.model.local(node, of),
        };
        self.names[id] = Some(pointer);
        if let Some(first) = first {
            self.model.store(pointer, first, of.source);
        } else {
            let zero = self.zero(ty, of.source);
            self.model.declare(pointer, zero, of.source);
        }
    }

    /// Skipped text, which may write what it names, and may leave the loop around it.
    fn unknown(&mut self, id: StmtId) {
        let (program, at) = (self.program, self.nodes.stmt(id).into());
        let range = &program.stmts[id].assigned;
        let roots = &program.assigned[range.start as usize..range.end as usize];
        let pointers = Vec::from_iter(roots.iter().filter_map(|&root| self.names[root]));
        (self.model).push(Operator::Unknown, &pointers, Of::untyped(at));
        if let Some(&Target { exit, .. }) = self.targets.iter().rfind(|it| it.continuing.is_some())
        {
            let leaves = (self.model).push(Operator::Unknown, &[], self.of(at, Scalar::Bool.ty()));
            let rest = self.model.label(at);
            self.model.branch(leaves, exit, rest, at);
            self.model.enter(rest);
        }
    }

    /// Walks the `else if`s in a loop, as generated code has thousands. They share one end.
    fn if_chain(&mut self, first: StmtId) {
        let end = self.model.label(self.nodes.stmt(first).into());
        let mut rest = Some(first);
        while let Some(id) = rest
            && let StmtKind::If {
                condition,
                then,
                otherwise,
            } = self.program.ast.stmts[id].kind
        {
            if id != first {
                self.model.statement(self.nodes.stmt(id));
            }
            let condition = self.value(condition);
            let (yes, no) = (self.label(then), self.label(otherwise.unwrap_or(id)));
            (self.model).branch(condition, yes, no, self.nodes.stmt(id).into());
            self.arm(yes, Some(then), end);
            self.model.enter(no);
            rest = otherwise;
        }
        if let Some(last) = rest {
            self.statement(last);
        }
        self.model.jump(end);
        self.model.enter(end);
    }

    fn switch(&mut self, id: StmtId, selector: ExprId, cases: List<Case>) {
        let ast = &self.program.ast;
        let (selector, exit) = (self.value(selector), self.label(id));
        let (mut arms, mut labels, mut default) = (Vec::new(), Vec::new(), exit);
        for case in ast.items(cases).map(|case| ast.cases[case]) {
            let arm = self.label(case.body);
            labels.extend(ast.items(case.selectors).map(|it| (self.value(it), arm)));
            if case.defaults > 0 {
                default = arm;
            }
            arms.push((arm, case.body));
        }
        (self.model).switch(selector, &labels, default, self.nodes.stmt(id).into());
        self.targets.push(Target {
            statement: id,
            exit,
            continuing: None,
        });
        for (arm, body) in arms {
            self.arm(arm, Some(body), exit);
        }
        self.targets.pop();
        self.model.enter(exit);
    }

    fn looping(&mut self, id: StmtId, header: ForHeader, body: StmtId) {
        if let Some(init) = header.init {
            self.statement(init);
        }
        let (start, exit) = (self.label(id), self.label(id));
        let continuing = self.label(header.update.unwrap_or(id));
        self.model.jump(start);
        self.model.enter(start);
        self.model.statement(self.nodes.stmt(id));
        if let Some(condition) = header.condition {
            let (condition, round) = (self.value(condition), self.label(body));
            (self.model).branch(condition, round, exit, self.nodes.stmt(id).into());
            self.model.enter(round);
        }
        self.targets.push(Target {
            statement: id,
            exit,
            continuing: Some(continuing),
        });
        self.statement(body);
        self.model.jump(continuing);
        self.arm(continuing, header.update, start);
        self.targets.pop();
        self.model.enter(exit);
    }

    /// Fills the block `label` with `body`, and goes on to `next`.
    fn arm(&mut self, label: Label, body: Option<StmtId>, next: Label) {
        self.model.enter(label);
        if let Some(body) = body {
            self.statement(body);
        }
        self.model.jump(next);
    }

    fn label(&mut self, id: StmtId) -> Label {
        self.model.label(self.nodes.stmt(id).into())
    }
}
