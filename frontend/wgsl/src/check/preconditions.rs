//! The types that statements ask of their expressions.

use shadelog_facts::{Keyword, Purpose, SwizzleFault};

use super::Checker;
use super::misfit::{Asker, Misfit};
use super::program::{Class, Meaning};
use super::types::{Scalar, UNKNOWN};
use crate::arena::List;
use crate::fault::Fault;
use crate::syntax::ast::{Case, Decl, ExprId, ExprKind, StmtId, Var};
use crate::syntax::operator::BinaryOp;

impl Checker<'_> {
    pub(super) fn assertion(&mut self, condition: ExprId) {
        self.value(condition);
        self.coerce(
            condition,
            Scalar::Bool.ty(),
            Purpose::Condition,
            Asker::Expr(condition),
        );
        self.out.assertions.push(condition);
    }

    pub(super) fn returned(&mut self, value: ExprId) {
        self.value(value);
        if let Some(function) = self.cx.function
            && let Some(result) = self.out.functions[function].result
        {
            self.coerce(value, result, Purpose::Result, Asker::Function(function));
        }
    }

    pub(super) fn assignment(
        &mut self,
        id: StmtId,
        target: ExprId,
        op: Option<BinaryOp>,
        value: Option<ExprId>,
    ) {
        let place = self.expr(target);
        self.out.assigned.extend(place.view.map(|view| view.root));
        value.map(|value| self.value(value));
        if place.ty == UNKNOWN {
            return self.mark_incomplete();
        }
        if place.class != Class::Reference {
            let fault = self.unassignable(target);
            return self.report(fault);
        }
        if self.repeats_component(target) {
            (self.out.misfits).push(Misfit::Swizzle(target, SwizzleFault::Repeated));
        }
        match (op, value) {
            (Some(op), Some(value)) => self.update(id, op, [target, value]),
            // The rules speak of memory that no value can be stored in.
            (None, Some(_)) if !self.out.types.is_constructible(place.ty) => {}
            (None, Some(value)) => {
                _ = self.coerce(value, place.ty, Purpose::Assignment, Asker::Expr(target))
            }
            (_, None) if !self.out.types.is_integer(place.ty) => {
                self.mismatch(target, Purpose::Step, Asker::Stmt(id), "an integer");
            }
            (_, None) if self.is_within_swizzle(target) => {
                (self.out.misfits).push(Misfit::Swizzle(target, SwizzleFault::Stepped));
            }
            (_, None) => {}
        }
    }

    fn unassignable(&mut self, target: ExprId) -> Fault {
        let mut root = target;
        while let ExprKind::Member(base, _) | ExprKind::Index(base, _) =
            self.out.ast.exprs[root].kind
        {
            root = base;
        }
        let Meaning::Var(var) = self.out.exprs[root].meaning else {
            return self.not_a(target, "a variable to assign to");
        };
        self.out.doubted.insert(Decl::Var(var));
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
        fault.note(ident.span, "it is declared here").help(help)
    }

    /// Brings the checked selector and case values of a `switch` to one integer type.
    pub(super) fn selectors(&mut self, id: StmtId, selector: ExprId, cases: List<Case>) {
        let ast = &self.out.ast;
        let values = ast
            .items(cases)
            .flat_map(|case| ast.items(ast.cases[case].selectors));
        let all: Vec<_> = [selector].into_iter().chain(values).collect();
        let own = self.out.exprs[selector].ty;
        if !self.out.types.is_integer(own) {
            return self.mismatch(selector, Purpose::Selector, Asker::Stmt(id), "an integer");
        }
        let types = all.iter().map(|&value| self.out.exprs[value].ty);
        let mut integers = types.filter(|&ty| self.out.types.is_integer(ty));
        let common = integers.find(|&ty| ty != Scalar::AbstractInt.ty());
        let common = common.unwrap_or(Scalar::I32.ty());
        for value in all {
            self.coerce(value, common, Purpose::Case, Asker::Expr(selector));
        }
    }
}
