//! Statements: their scopes, their jumps and their behaviours.

use shadelog_facts::{Behavior, Keyword};
use shadelog_flow::Behaviors;

use super::program::{Class, Holder, Meaning};
use super::{Checked, Checker, Stop, too_deep};
use crate::arena::List;
use crate::fault::Fault;
use crate::limits;
use crate::span::Span;
use crate::syntax::ast::{Attribute, Case, ExprId, ForHeader, Stmt, StmtId, StmtKind, Var};

impl Checker<'_> {
    /// Checks a statement. A fault in it does not stop the next from being checked.
    pub(super) fn statement(&mut self, id: StmtId) -> Behaviors {
        let outcome = self.nested(|this| {
            let Stmt {
                kind,
                attributes,
                span,
            } = this.out.ast.stmts[id];
            this.cx.statement_depth += u32::from(matches!(kind, StmtKind::Block(_)));
            if this.cx.statement_depth > limits::STATEMENT_DEPTH {
                let brace = Span::new(span.start, span.start + 1);
                return Err(too_deep(brace, "blocks are", limits::STATEMENT_DEPTH));
            }
            this.decorations(id, attributes)?;
            this.behaviors(id, kind)
        });
        let behaviors = self.recover(outcome).unwrap_or(Behaviors::NEXT);
        self.finish(id, behaviors)
    }

    fn finish(&mut self, id: StmtId, behaviors: Behaviors) -> Behaviors {
        let info = &mut self.out.stmts[id];
        (info.function, info.behaviors) = (self.cx.function, behaviors);
        behaviors
    }

    fn decorations(&mut self, id: StmtId, attributes: List<Attribute>) -> Checked<()> {
        let Some(first) = self.out.ast.nth(attributes, 0) else {
            return Ok(());
        };
        self.check_attributes(attributes)?;
        self.attach(attributes, Holder::Stmt(id));
        let range = Span::new(
            self.out.ast.attributes[first].span.start,
            self.out.ast.stmts[id].span.end,
        );
        self.suppress_all(attributes, range);
        self.enter_filters(attributes)
    }

    fn behaviors(&mut self, id: StmtId, kind: StmtKind) -> Checked<Behaviors> {
        match kind {
            StmtKind::Block(statements) => return Ok(self.block(id, statements)),
            StmtKind::If { .. } => return Ok(self.if_chain(id)),
            StmtKind::Switch {
                selector,
                attributes,
                cases,
            } => {
                self.operand(selector);
                self.decorations(id, attributes)?;
                return Ok(self.cases(id, cases));
            }
            StmtKind::Loop { body } => {
                return Ok(self.looping(
                    id,
                    ForHeader {
                        init: None,
                        condition: None,
                        update: None,
                    },
                    body,
                ));
            }
            StmtKind::For { header, body, .. } => return Ok(self.looping(id, header, body)),
            StmtKind::Continuing(block) => return Ok(self.statement(block)),
            StmtKind::Break => return self.jump(id, self.cx.breaks, Behavior::Break),
            StmtKind::Continue => return self.jump(id, self.cx.continues, Behavior::Continue),
            StmtKind::BreakIf(condition) => {
                self.value(condition)?;
                return Ok(self
                    .jump(id, self.cx.continues, Behavior::Break)?
                    .with(Behaviors::NEXT));
            }
            StmtKind::Return(value) => {
                value.map(|value| self.value(value)).transpose()?;
                return Ok(Behaviors::RETURN);
            }
            StmtKind::Declare(var) => {
                let outcome = self.var(var);
                self.declare(var);
                outcome?;
            }
            StmtKind::Assign { target, value, .. } => {
                let place = self.expr(target)?;
                match place.view {
                    Some(view) if place.class == Class::Reference => {
                        self.out.assigned.push(view.root)
                    }
                    _ if self.faults.is_empty() => {
                        return Err(self.unassignable(target));
                    }
                    _ => {}
                }
                value.map(|value| self.value(value)).transpose()?;
            }
            StmtKind::Phony(value) | StmtKind::Call(value) | StmtKind::ConstAssert(value) => {
                self.value(value)?;
            }
            StmtKind::Discard => {}
        }
        Ok(Behaviors::NEXT)
    }

    fn unassignable(&self, target: ExprId) -> Stop {
        let Meaning::Var(var) = self.out.exprs[target].meaning else {
            return self.misused(target, "a variable to assign to");
        };
        let Var { ident, keyword, .. } = self.out.ast.vars[var];
        let name = self.name(ident.name);
        let help = match keyword {
            _ if self.out.vars[var].view.is_some() => {
                format!("write `*{name}` for what it points to")
            }
            Keyword::Parameter => "copy it to a `var`, and change that".to_owned(),
            _ => format!("declare it with `var` instead of `{}`", keyword.word()),
        };
        let message = format!("`{name}` is not a variable, so it cannot be assigned");
        let fault = Fault::new(self.out.ast.exprs[target].span, message);
        fault
            .note(ident.span, "it is declared here")
            .help(help)
            .into()
    }

    /// Checks an expression whose fault should not hide those of the blocks beside it.
    fn operand(&mut self, id: ExprId) {
        let outcome = self.value(id);
        self.recover(outcome);
    }

    fn block(&mut self, id: StmtId, statements: List<Stmt>) -> Behaviors {
        let scope = self.locals.open();
        let mut behaviors = Behaviors::NEXT;
        for (index, position) in statements.positions().enumerate() {
            let inner = self.out.ast.item(position);
            let outcome = self.placement(id, inner, index + 1 == statements.len());
            self.recover(outcome);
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
    fn placement(&self, block: StmtId, id: StmtId, is_last: bool) -> Checked<()> {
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
            _ => return Ok(()),
        };
        Err(Fault::new(
            ast.header(id),
            format!("`{what}` must be the last statement of a {place}"),
        )
        .into())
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
            self.operand(condition);
            arms.push((id, self.statement(then)));
            rest = otherwise;
        }
        let last = rest.map_or(Behaviors::NEXT, |block| self.statement(block));
        arms.into_iter()
            .rev()
            .fold(last, |later, (id, then)| self.finish(id, then.with(later)))
    }

    fn cases(&mut self, id: StmtId, cases: List<Case>) -> Behaviors {
        self.cx.breaks = Some(id);
        let mut behaviors = Behaviors::NONE;
        for position in cases.positions() {
            let case = self.out.ast.cases[self.out.ast.item(position)];
            for position in case.selectors.positions() {
                self.operand(self.out.ast.item(position));
            }
            behaviors = behaviors.with(self.statement(case.body));
        }
        if cases.is_empty() {
            Behaviors::NEXT
        } else {
            behaviors.caught()
        }
    }

    fn looping(&mut self, id: StmtId, header: ForHeader, body: StmtId) -> Behaviors {
        let scope = self.locals.open();
        header.init.map(|init| self.statement(init));
        let first = self.out.assigned.len() as u32;
        (self.cx.breaks, self.cx.continues) = (Some(id), Some(id));
        let mut behaviors = Behaviors::NONE;
        if let Some(condition) = header.condition {
            self.operand(condition);
            behaviors = Behaviors::BREAK;
        }
        header.update.map(|update| self.statement(update));
        behaviors = behaviors.with(self.statement(body));
        self.out.stmts[id].assigned = first..self.out.assigned.len() as u32;
        self.locals.close(scope);
        behaviors.looped()
    }

    fn jump(
        &mut self,
        id: StmtId,
        target: Option<StmtId>,
        behavior: Behavior,
    ) -> Checked<Behaviors> {
        if target.is_none() {
            let message = format!("`{}` stands outside any loop", behavior.word());
            return Err(Fault::new(self.out.ast.header(id), message).into());
        }
        self.out.stmts[id].target = target;
        Ok(behavior.into())
    }
}
