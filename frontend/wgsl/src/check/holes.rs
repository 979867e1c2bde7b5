//! What holes, the host and absent packages may supply. None of it is at fault, and each is noted.

use rustc_hash::FxHashSet;
use shadelog_facts::{HOLE, Keyword, Symbol};

use super::misfit::{Asker, Misfit};
use super::modules::ModuleId;
use super::names::Local;
use super::{Checker, Stop};
use crate::arena::Id;
use crate::fault::Fault;
use crate::span::Span;
use crate::syntax::ast::{Decl, Expr, ExprId, ExprKind, Function, Ident};
use crate::syntax::holes::Holes;

/// A statement that is a hole may assign so many of the latest locals.
const MOST_ASSIGNED: usize = 256;

/// What is left open in a program. Each expression only marks a place.
#[derive(Default)]
pub(crate) struct Gaps {
    pub holes: Vec<ExprId>,
    /// The first use of each name that the host is taken to supply.
    pub supplied: Vec<(ExprId, Symbol)>,
    /// A use of each package that is not there, with how to provide it.
    pub absent: Vec<(ExprId, Symbol, String)>,
    /// A place that shows that there may be declarations and directives beyond the text.
    pub open: Option<ExprId>,
}

/// What the checker must keep in mind of the holes so far.
#[derive(Default)]
pub(super) struct Allowance {
    /// The modules that may have declarations beyond their text.
    open: FxHashSet<ModuleId>,
    is_open_ended: bool,
    absent: FxHashSet<Symbol>,
    /// The fault of the first name that the host is taken to supply, if that seems misspelt.
    slip: Option<Box<Fault>>,
    /// The last function in which a hole stood for statements.
    declares_locals: Option<Id<Function>>,
    /// The holes that may name locals, in order.
    in_code: Vec<Span>,
    may_name_constants: bool,
    may_name_anything: bool,
}

impl Checker<'_> {
    pub(super) fn enter_holes(&mut self, module: ModuleId, holes: &Holes) {
        for &place in &holes.places {
            let marker = self.marker(place);
            self.out.gaps.holes.push(marker);
        }
        let allowance = &mut self.allowance;
        allowance.open.extend(holes.may_declare.then_some(module));
        allowance.is_open_ended |= holes.open_end.is_some();
        allowance.may_name_constants |= holes.may_name_constants;
        allowance.may_name_anything |= holes.may_name_anything;
        allowance.in_code.extend(&holes.in_code);
        let has_declarations = holes.may_declare && holes.may_name_anything;
        let first = holes.places.first().filter(|_| has_declarations);
        if let Some(&place) = first.or(holes.open_end.as_ref()) {
            self.out.gaps.open = Some(self.marker(place));
        }
    }

    fn marker(&mut self, span: Span) -> ExprId {
        let kind = ExprKind::Unknown;
        let marker = self.out.ast.exprs.push(Expr { kind, span });
        self.out.exprs.cover(&self.out.ast.exprs);
        marker
    }

    /// Whether the text at `span` has a hole.
    pub(super) fn has_hole(&self, span: Span) -> bool {
        !self.out.gaps.holes.is_empty() && self.out.sources.text(span).contains(HOLE)
    }

    /// Takes in skipped text with a hole, which may use, assign or declare any local.
    pub(super) fn skipped_hole(&mut self) {
        let Some(function) = self.cx.function else {
            return;
        };
        self.allowance.declares_locals = Some(function);
        for name in self
            .locals
            .names()
            .rev()
            .take(MOST_ASSIGNED)
            .collect::<Vec<_>>()
        {
            if let Some(Local::Var(_)) = self.local(name) {
                self.doubt(name);
            }
        }
    }

    /// Whether a hole may declare names for this place.
    pub(super) fn is_declared_by_holes(&self) -> bool {
        let allowance = &self.allowance;
        self.cx.function.is_some() && allowance.declares_locals == self.cx.function
            || allowance.open.contains(&self.cx.module)
    }

    /// Whether a hole or the host may.
    pub(super) fn may_supply_names(&self) -> bool {
        self.allowance.is_open_ended || self.is_declared_by_holes()
    }

    /// Notes that `name`, which is used at `span`, is one of those.
    pub(super) fn supplied(&mut self, name: Symbol, span: Span) -> Stop {
        if !self.is_declared_by_holes() {
            if self.out.gaps.supplied.is_empty()
                && self.seems_misspelt(name, span)
                && let Stop::Fault(fault) = self.unknown(name, span)
            {
                self.allowance.slip = Some(fault);
            }
            let marker = self.marker(span);
            self.out.gaps.supplied.push((marker, name));
        }
        Stop::Reported
    }

    /// Whether `name` occurs only at `span`, and is close to a name that is in scope there.
    fn seems_misspelt(&self, name: Symbol, span: Span) -> bool {
        // `camera` beside `Camera`, and `light` beside `lights`, are how shaders name things.
        let stem = |name: &str| {
            name.to_lowercase()
                .replace(|c: char| !c.is_alphabetic(), "")
        };
        let (text, own) = (self.name(name), stem(self.name(name)));
        let is_other =
            |near: String| !stem(&near).starts_with(&own) && !own.starts_with(&stem(&near));
        let source = self.out.sources.locate(span).source;
        text.len() > 4
            && source.text.matches(text).nth(1).is_none()
            && self.near(name).is_some_and(is_other)
    }

    /// Notes that `package` is not there.
    pub(super) fn absent_package(&mut self, package: Ident, advice: String) -> Stop {
        if self.allowance.absent.insert(package.name) {
            let marker = self.marker(package.span);
            self.out.gaps.absent.push((marker, package.name, advice));
        }
        Stop::Reported
    }

    pub(super) fn is_absent(&self, package: Symbol) -> bool {
        self.allowance.absent.contains(&package)
    }

    /// Notes that `module` imports all names of a module that is not there.
    pub(super) fn open_module(&mut self, module: ModuleId) {
        self.allowance.open.insert(module);
    }

    /// Counts as used all that something unknown could name.
    pub(super) fn settle_holes(&mut self) {
        // A string that is whole but for one slip is not part of anything.
        if let Some(slip) = self
            .allowance
            .slip
            .take()
            .filter(|_| self.out.gaps.supplied.len() == 1)
        {
            self.out.gaps.supplied.clear();
            self.report(*slip);
        }
        let (out, allowance) = (&mut self.out, &self.allowance);
        if out.gaps.holes.is_empty() && out.gaps.supplied.is_empty() {
            return;
        }
        // A hole may be several arguments, and two that read alike may be different names.
        let has_hole = |span| out.sources.text(span).contains(HOLE);
        out.misfits.retain(|misfit| match *misfit {
            Misfit::Count {
                at: Asker::Expr(id),
                ..
            } => !has_hole(out.ast.exprs[id].span),
            Misfit::Redeclared(id, _) => !has_hole(out.ast.vars[id].ident.span),
            _ => true,
        });
        // A string that needs names from elsewhere is part of a whole, which may use all of it.
        let is_all = allowance.may_name_anything
            || !allowance.in_code.is_empty()
            || !out.gaps.supplied.is_empty();
        let may_be_named = |decl| match decl {
            Decl::Var(id)
                if matches!(out.ast.vars[id].keyword, Keyword::Const | Keyword::Override) =>
            {
                allowance.may_name_constants
            }
            Decl::Struct(_) | Decl::Alias(_) => allowance.may_name_constants,
            _ => false,
        };
        let globals = out.decls.iter().map(|declared| declared.decl);
        out.doubted
            .extend(globals.filter(|&decl| is_all || may_be_named(decl)));
        for (id, info) in out.vars.iter() {
            let Some(function) = info.function else {
                continue;
            };
            let after = out.ast.vars[id].ident.span.end;
            let end = out.ast.stmts[out.ast.functions[function].body].span.end;
            let next = allowance.in_code.partition_point(|hole| hole.start < after);
            if allowance
                .in_code
                .get(next)
                .is_some_and(|hole| hole.end <= end)
                || may_be_named(Decl::Var(id))
            {
                out.doubted.insert(Decl::Var(id));
            }
        }
    }
}
