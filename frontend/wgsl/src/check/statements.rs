//! Statements: their scopes, their jumps and their behaviours.

use shadelog_facts::{Behavior, Purpose};
use shadelog_flow::Behaviors;

use super::Checker;
use super::misfit::Asker;
use super::program::Holder;
use super::types::Scalar;
use crate::arena::List;
use crate::fault::Fault;
use crate::span::Span;
use crate::syntax::ast::{Attribute, Case, ExprId, ForHeader, Stmt, StmtId, StmtKind};

impl Checker<'_> {
    pub(super) fn statement(&mut self, id: StmtId) -> Behaviors {
        let behaviors = self.nested(|this| {
            let Stmt {
                kind, attributes, ..
            } = this.out.ast.stmts[id];
            this.cx.statement_depth += u32::from(matches!(kind, StmtKind::Block(_)));
            this.decorations(id, attributes);
            this.behaviors(id, kind)
        });
        self.finish(id, behaviors)
    }

    fn finish(&mut self, id: StmtId, behaviors: Behaviors) -> Behaviors {
        let info = &mut self.out.stmts[id];
        (info.function, info.behaviors) = (self.cx.function, behaviors);
        behaviors
    }

    fn decorations(&mut self, id: StmtId, attributes: List<Attribute>) {
        let Some(first) = self.out.ast.nth(attributes, 0) else {
            return;
        };
        self.check_attributes(attributes);
        self.attach(attributes, Holder::Stmt(id));
        let range = Span::new(
            self.out.ast.attributes[first].span.start,
            self.out.ast.stmts[id].span.end,
        );
        self.suppress_all(attributes, range);
        let outcome = self.enter_filters(attributes);
        self.recover(outcome);
    }

    fn behaviors(&mut self, id: StmtId, kind: StmtKind) -> Behaviors {
        match kind {
            StmtKind::Block(statements) => return self.block(id, statements),
            StmtKind::If { .. } => return self.if_chain(id),
            StmtKind::Switch {
                selector,
                attributes,
                cases,
            } => {
                self.value(selector);
                self.decorations(id, attributes);
                return self.cases(id, selector, cases);
            }
            StmtKind::Loop { body } => return self.looping(id, ForHeader::default(), body),
            StmtKind::For { header, body, .. } => return self.looping(id, header, body),
            StmtKind::Continuing(block) => return self.statement(block),
            StmtKind::Break => return self.jump(id, self.cx.breaks, Behavior::Break),
            StmtKind::Continue => return self.jump(id, self.cx.continues, Behavior::Continue),
            StmtKind::BreakIf(condition) => {
                self.condition(id, condition);
                return (self.jump(id, self.cx.continues, Behavior::Break)).with(Behaviors::NEXT);
            }
            StmtKind::Return(value) => {
                value.into_iter().for_each(|value| self.returned(value));
                return Behaviors::RETURN;
            }
            StmtKind::Declare(var) => {
                self.var(var);
                self.declare(var);
            }
            StmtKind::Assign { target, op, value } => self.assignment(id, target, op, value),
            StmtKind::Call(call) => {
                self.cx.called = Some(call);
                self.value(call);
            }
            StmtKind::Phony(value) => _ = self.value(value),
            StmtKind::ConstAssert(condition) => self.assertion(condition),
            StmtKind::Unknown => {
                let first = self.out.assigned.len() as u32;
                self.skipped(self.out.ast.stmts[id].span);
                self.out.stmts[id].assigned = first..self.out.assigned.len() as u32;
            }
            StmtKind::Discard => {}
        }
        Behaviors::NEXT
    }

    fn condition(&mut self, id: StmtId, condition: ExprId) {
        self.value(condition);
        self.coerce(
            condition,
            Scalar::Bool.ty(),
            Purpose::Condition,
            Asker::Stmt(id),
        );
    }

    /// Reports a statement that means nothing where it stands, and makes it unknown.
    fn misplaced(&mut self, id: StmtId, message: String) {
        // A hole may open the loop.
        if !self.is_declared_by_holes() {
            self.report(Fault::new(self.out.ast.header(id), message));
        }
        self.out.ast.stmts[id].kind = StmtKind::Unknown;
    }

    fn block(&mut self, id: StmtId, statements: List<Stmt>) -> Behaviors {
        let scope = self.locals.open();
        // A function's body shares the scope of its parameters.
        if self.cx.statement_depth > 1 {
            self.cx.scope = scope;
        }
        let mut behaviors = Behaviors::NEXT;
        for (index, position) in statements.positions().enumerate() {
            let inner = self.out.ast.item(position);
            if let Some(message) = self.placement(id, inner, index + 1 == statements.len()) {
                // It may be the last but for a stray token.
                let next = self.out.ast.nth(statements, index + 1);
                match next.map(|next| self.out.ast.stmts[next].kind) {
                    Some(StmtKind::Unknown) => self.out.ast.stmts[inner].kind = StmtKind::Unknown,
                    _ => self.misplaced(inner, message),
                }
            }
            let own = self.statement(inner);
            behaviors = match self.out.ast.stmts[inner].kind {
                // A `continue` leads here too, and is then spent.
                StmtKind::Continuing(_) if behaviors.has(Behaviors::CONTINUE) => {
                    behaviors.with(Behaviors::NEXT).then(own)
                }
                _ => behaviors.then(own),
            };
        }
        self.locals.close(scope);
        behaviors
    }

    /// The grammar lets `continuing` and `break if` stand anywhere, so as to say where they belong.
    fn placement(&self, block: StmtId, id: StmtId, is_last: bool) -> Option<String> {
        let ast = &self.out.ast;
        let parts = || match ast.stmts[self.cx.continues?].kind {
            StmtKind::Loop { body } => Some((body, ast.continuing(body).1.map(|(_, inner)| inner))),
            _ => None,
        };
        let (what, place) = match ast.stmts[id].kind {
            StmtKind::Continuing(_)
                if !is_last || parts().is_none_or(|(body, _)| body != block) =>
            {
                ("continuing", "`loop`")
            }
            StmtKind::BreakIf(_)
                if !is_last || parts().is_none_or(|(_, inner)| inner != Some(block)) =>
            {
                ("break if", "`continuing` block")
            }
            _ => return None,
        };
        Some(format!("`{what}` must be the last statement of a {place}"))
    }

    /// Walks the `else if`s in a loop, as generated code has thousands.
    fn if_chain(&mut self, first: StmtId) -> Behaviors {
        let (mut arms, mut rest) = (Vec::new(), Some(first));
        while let Some(id) = rest
            && let StmtKind::If {
                condition,
                then,
                otherwise,
            } = self.out.ast.stmts[id].kind
        {
            self.condition(id, condition);
            arms.push((id, self.statement(then)));
            rest = otherwise;
        }
        let last = rest.map_or(Behaviors::NEXT, |block| self.statement(block));
        arms.into_iter()
            .rev()
            .fold(last, |later, (id, then)| self.finish(id, then.with(later)))
    }

    fn cases(&mut self, id: StmtId, selector: ExprId, cases: List<Case>) -> Behaviors {
        self.cx.breaks = Some(id);
        let mut behaviors = Behaviors::NONE;
        for position in cases.positions() {
            let case = self.out.ast.cases[self.out.ast.item(position)];
            for position in case.selectors.positions() {
                self.value(self.out.ast.item(position));
            }
            behaviors = behaviors.with(self.statement(case.body));
        }
        self.selectors(id, selector, cases);
        if cases.is_empty() {
            Behaviors::NEXT
        } else {
            behaviors.caught()
        }
    }

    fn looping(&mut self, id: StmtId, header: ForHeader, body: StmtId) -> Behaviors {
        let scope = self.locals.open();
        self.cx.scope = scope;
        header.init.map(|init| self.statement(init));
        let first = self.out.assigned.len() as u32;
        (self.cx.breaks, self.cx.continues) = (Some(id), Some(id));
        let mut behaviors = Behaviors::NONE;
        if let Some(condition) = header.condition {
            self.condition(id, condition);
            behaviors = Behaviors::BREAK;
        }
        header.update.map(|update| self.statement(update));
        behaviors = behaviors.with(self.statement(body));
        self.out.stmts[id].assigned = first..self.out.assigned.len() as u32;
        self.locals.close(scope);
        behaviors.looped()
    }

    fn jump(&mut self, id: StmtId, target: Option<StmtId>, behavior: Behavior) -> Behaviors {
        if target.is_none() {
            self.misplaced(id, format!("`{}` stands outside any loop", behavior.word()));
            return Behaviors::NEXT;
        }
        self.out.stmts[id].target = target;
        behavior.into()
    }
}
