//! Calls of declared and of built-in functions.

use shadelog_facts::{Purpose, Symbol};

use super::Checker;
use super::builtins::{Builtin, Effect};
use super::constants::{self, ValueId};
use super::conversions::{Applied, Use};
use super::misfit::{Asker, Misfit};
use super::names::Resolved;
use super::overloads::Bindings;
use super::program::{Class, ExprInfo, Meaning, View};
use super::types::{Length, Type, TypeId, UNKNOWN};
use crate::arena::{Id, List};
use crate::fault::Fault;
use crate::syntax::ast::{Expr, ExprId, ExprKind, Function};

/// A call whose arguments have been checked.
#[derive(Clone, Copy)]
pub(super) struct CallSite<'a> {
    pub id: ExprId,
    pub callee: ExprId,
    pub template: List<Expr>,
    pub arguments: &'a [ExprId],
    /// That of all the arguments together.
    pub class: Class,
}

impl Checker<'_> {
    pub(super) fn call(&mut self, id: ExprId, callee: ExprId, arguments: List<Expr>) -> ExprInfo {
        let (resolved, template) = self.resolve(callee);
        let mut class = Class::Const;
        for position in arguments.positions() {
            let argument = self.out.ast.item(position);
            let info = match (self.out.ast.exprs[argument].kind, resolved) {
                (ExprKind::Text, Resolved::Builtin(name, _))
                    if self.name(name) == "debugPrintf" =>
                {
                    self.settle(argument, ExprInfo::plain(UNKNOWN, Class::Const, None))
                }
                _ => self.value(argument),
            };
            class = class.join(info.class);
        }
        let mut listed = std::mem::take(&mut self.spare_list);
        listed.clear();
        listed.extend(self.out.ast.items(arguments));
        let site = CallSite {
            id,
            callee,
            template,
            arguments: &listed,
            class,
        };
        let info = match resolved {
            Resolved::Function(function) => self.function_call(site, function),
            Resolved::Builtin(name, builtin) => Some(self.builtin_call(site, name, builtin)),
            Resolved::Type(_) | Resolved::Generator(..) => self.construct(site, resolved),
            _ => {
                self.misused(callee, resolved, "a function or a type");
                None
            }
        };
        let info = info.unwrap_or_else(|| {
            self.lend(&listed);
            self.mark_incomplete();
            ExprInfo {
                class,
                ..ExprInfo::UNKNOWN
            }
        });
        self.spare_list = listed;
        info
    }

    /// Notes that a call may store through each of its pointer arguments.
    fn lend(&mut self, arguments: &[ExprId]) {
        let out = &mut self.out;
        let pointers = arguments.iter().filter_map(|&id| out.exprs[id].pointer());
        out.assigned.extend(pointers.map(|view| view.root));
    }

    /// Notes that the call `id` gives no value, unless it is a statement.
    fn valueless(&mut self, id: ExprId) {
        if self.cx.called != Some(id) {
            self.out.misfits.push(Misfit::Valueless(id));
        }
    }

    fn function_call(&mut self, site: CallSite, callee: Id<Function>) -> Option<ExprInfo> {
        let function = self.out.ast.functions[callee];
        self.count_template(site.callee, site.template, 0, 0);
        if function.skipped_head.is_some() {
            return None;
        }
        let (wanted, given) = (function.parameters.len(), site.arguments.len());
        if wanted != given {
            let (name, plural) = (
                self.name(function.ident.name),
                if wanted == 1 { "" } else { "s" },
            );
            let message = format!("`{name}` takes {wanted} argument{plural}, but is given {given}");
            let fault = Fault::new(self.out.ast.exprs[site.id].span, message);
            self.report(fault.note(function.ident.span, "it is declared here"));
            return None;
        }
        for (position, &argument) in function.parameters.positions().zip(site.arguments) {
            let parameter = self.out.ast.item(position);
            let (from, to) = (self.out.exprs[argument].ty, self.out.vars[parameter].ty);
            if from != to && !self.is_smaller_buffer(from, to) {
                self.coerce(argument, to, Purpose::Parameter, Asker::Var(parameter));
            }
        }
        self.lend(site.arguments);
        let result = self.out.functions[callee].result;
        if result.is_none() {
            self.valueless(site.id);
        }
        Some(ExprInfo {
            meaning: Meaning::Call(callee),
            ..ExprInfo::plain(result.unwrap_or_default(), Class::Runtime, None)
        })
    }

    /// Whether `to` points to a buffer that promises less than the one that `from` points to.
    fn is_smaller_buffer(&self, from: TypeId, to: TypeId) -> bool {
        let buffer = |ty| match self.out.types.all[ty] {
            Type::Pointer(space, inner, access) => match self.out.types.all[inner] {
                Type::Buffer(size) => Some(((space, access), size)),
                _ => None,
            },
            _ => None,
        };
        match buffer(from).zip(buffer(to)) {
            Some(((a, Length::Fixed(had)), (b, Length::Fixed(needed)))) => a == b && needed < had,
            Some(((a, _), (b, Length::Runtime))) => a == b,
            _ => false,
        }
    }

    fn builtin_call(&mut self, site: CallSite, name: Symbol, builtin: Builtin) -> ExprInfo {
        let effect = builtin.effect();
        let class = if effect == Effect::Const {
            site.class
        } else {
            Class::Runtime
        };
        let mut info = ExprInfo {
            meaning: Meaning::Builtin(name, effect),
            ..ExprInfo::plain(UNKNOWN, class, None)
        };
        (self.out.filtered).extend(self.cx.filter.map(|filter| (site.id, filter)));
        if matches!(effect, Effect::Writes | Effect::Updates) {
            self.lend(site.arguments);
        }
        let template = self.builtin_template(site, name);
        let Some(applied) = self.apply(&Use {
            user: Asker::Expr(site.id),
            operator: None,
            overloads: builtin.overloads(),
            template,
            given: Bindings::default(),
            arguments: site.arguments,
            class,
        }) else {
            return info;
        };
        let overload = applied.found.overload;
        info.ty = applied.ty;
        if !overload.has_result() {
            self.valueless(site.id);
        }
        if effect == Effect::Const {
            info.value = self.folded(site, name, &applied);
        } else {
            let named = site.arguments.iter().enumerate();
            (self.out.named_arguments)
                .extend(named.map(|(n, &id)| (id, overload.parameter_name(n))));
        }
        if overload.is_view() {
            info.view = self.out.exprs[site.arguments[0]].view.map(|view| View {
                is_whole: false,
                is_call: true,
                ..view
            });
        }
        info
    }

    fn builtin_template(&mut self, site: CallSite, name: Symbol) -> Option<(ExprId, TypeId)> {
        let first = self.out.ast.nth(site.template, 0)?;
        // These take words too, such as `row_major`, which differ from release to release.
        let is_read = match self.name(name).strip_prefix("subgroupMatrix") {
            Some(operation) => operation == "Load",
            None => self.count_template(site.callee, site.template, 0, 1),
        };
        Some((first, if is_read { self.ty(first) } else { UNKNOWN }))
    }

    /// The value of a built-in function, if all its arguments have one.
    fn folded(&mut self, site: CallSite, name: Symbol, applied: &Applied) -> Option<ValueId> {
        applied.values[..site.arguments.len()]
            .iter()
            .find_map(|&value| value)?;
        let name = self.facts.symbols().text(name);
        let operand = |n: usize| self.operand(applied, n, *site.arguments.get(n)?);
        let lanes = |n| Some(operand(n)?.lanes);
        if let Some(scalar) = applied.found.scalar()
            && let Err((position, failed)) = constants::check_bounds(name, scalar, lanes)
        {
            (self.out.misfits).push(Misfit::Evaluation(site.arguments[position], failed));
            return None;
        }
        let operands = (0..site.arguments.len())
            .map(operand)
            .collect::<Option<Vec<_>>>()?;
        let Some(shape) = self.out.types.shape(applied.ty) else {
            // The two members of what `frexp` and `modf` give.
            let lanes = constants::apply(name, &operands).ok()?;
            let halves = lanes.chunks(operands[0].lanes.len());
            let values = &mut self.out.values;
            let parts: Vec<_> = halves
                .map(|half| values.assemble(half, operands[0].shape))
                .collect();
            return Some(values.composite(&parts));
        };
        let outcome = match name {
            "bitcast" => constants::bitcast(&operands[0], shape),
            _ => constants::apply(name, &operands),
        };
        self.assembled(site.id, outcome, applied.ty)
    }
}
