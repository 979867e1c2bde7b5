//! Declarations. One at module scope is checked when it is first needed, so any order will do.

use shadelog_facts::{Access, Counted, Keyword, Purpose, Space};

use super::misfit::{Asker, Misfit};
use super::modules::{Module, ModuleId, Task};
use super::names::{Local, Resolved};
use super::program::{Declared, Holder, VarInfo, View};
use super::types::{Field, Type, TypeId, UNKNOWN};
use super::{Checked, Checker, Context, Stop, recursion};
use crate::arena::Id;
use crate::fault::Fault;
use crate::limits;
use crate::span::Span;
use crate::syntax::ast::{Decl, ExprKind, Function, Struct, VarId};

#[derive(Clone, Copy)]
pub(super) enum Progress {
    /// At this place in [`Checker::pending`].
    UnderWay(usize),
    Done(Resolved),
}

impl Checker<'_> {
    pub(super) fn run(&mut self, task: Task) -> Checked<()> {
        match task {
            Task::Declaration(decl) => self.demand(self.cx.module, decl, Span::default()).map(drop),
            Task::Body(function) => {
                self.body(function);
                Ok(())
            }
            Task::Assertion(condition) => {
                self.assertion(condition);
                Ok(())
            }
            Task::Duplicate(index) => self.imported_again(self.cx.module, index),
            Task::Exports => {
                self.exports();
                Ok(())
            }
        }
    }

    /// What `decl`, which is named at `span`, stands for.
    pub(super) fn demand(&mut self, module: ModuleId, decl: Decl, span: Span) -> Checked<Resolved> {
        match self.progress.get(&decl) {
            Some(&Progress::Done(resolved)) => return Ok(resolved),
            Some(&Progress::UnderWay(start)) => {
                if !self.is_news(decl.ident(&self.out.ast).span) {
                    return Err(Stop::Reported);
                }
                let cycle = &self.pending[start..];
                return Err(recursion::fault(&self.out.ast, self.facts.symbols(), cycle).into());
            }
            None if self.pending.len() >= limits::DECLARATION_DEPTH as usize => {
                let what = "declarations that need each other are";
                self.report(Fault::too_deep(span, what, limits::DECLARATION_DEPTH));
                return Err(Stop::Reported);
            }
            None => {}
        }
        self.progress
            .insert(decl, Progress::UnderWay(self.pending.len()));
        self.pending.push(decl);
        let resolved = self.nested(|this| {
            this.cx = Context::new(module, Some(decl));
            this.declaration(decl)
        });
        self.pending.pop();
        self.progress.insert(decl, Progress::Done(resolved));
        let ty = if let Resolved::Type(ty) = resolved {
            ty
        } else {
            UNKNOWN
        };
        self.out.decls.push(Declared {
            decl,
            is_imported: module != Module::ROOT,
            ty,
        });
        Ok(resolved)
    }

    fn declaration(&mut self, decl: Decl) -> Resolved {
        match decl {
            Decl::Alias(id) => Resolved::Type(self.ty(self.out.ast.aliases[id].ty)),
            Decl::Struct(id) => Resolved::Type(self.structure(id)),
            Decl::Var(id) => {
                self.var(id);
                Resolved::Var(id)
            }
            Decl::Function(id) => {
                self.signature(id);
                Resolved::Function(id)
            }
        }
    }

    fn structure(&mut self, id: Id<Struct>) -> TypeId {
        let Struct { ident, members } = self.out.ast.structs[id];
        let mut fields = Vec::with_capacity(members.len());
        for position in members.positions() {
            let decl = self.out.ast.item(position);
            let member = self.out.ast.members[decl];
            self.check_attributes(member.attributes);
            let ty = self.ty(member.ty);
            let [size, align] = ["size", "align"].map(|name| {
                let value = self
                    .out
                    .attribute_int(self.facts.symbols(), member.attributes, name);
                value.and_then(|value| u32::try_from(value).ok())
            });
            fields.push(Field {
                name: member.ident.name,
                ty,
                decl: Some(decl),
                size,
                align,
                offset: None,
            });
        }
        let first = self.out.types.fields.len();
        for (index, position) in members.positions().enumerate() {
            let attributes = self.out.ast.members[self.out.ast.item(position)].attributes;
            self.attach(attributes, Holder::Field(Id::new(first + index)));
        }
        self.out.types.record(ident.name, Some(id), fields)
    }

    /// Checks a declaration of a value or of memory, without bringing its name into scope.
    pub(super) fn var(&mut self, id: VarId) {
        let var = self.out.ast.vars[id];
        self.check_attributes(var.attributes);
        self.attach(var.attributes, Holder::Var(id));
        let declared = var.ty.map(|ty| self.ty(ty));
        let init = var.init.map(|init| self.value(init));
        // Its line is half typed.
        if var
            .init
            .is_some_and(|init| matches!(self.out.ast.exprs[init].kind, ExprKind::Unknown))
        {
            self.out.doubted.insert(Decl::Var(id));
        }
        let is_optional = !matches!(var.keyword, Keyword::Const | Keyword::Let);
        let (ty, value) = match (declared, var.init.zip(init)) {
            (Some(ty), Some((init, _))) => (
                ty,
                self.coerce(init, ty, Purpose::Initializer, Asker::Var(id)),
            ),
            (Some(ty), None) if is_optional => (ty, None),
            (None, Some((_, info))) if var.keyword == Keyword::Const => (info.ty, info.value),
            (None, Some((init, _))) => self.concretize(init),
            (_, None) => {
                let needs = if is_optional {
                    "a type or a value"
                } else {
                    "a value"
                };
                let message = format!("`{}` needs {needs}", self.name(var.ident.name));
                self.report(Fault::new(var.ident.span, message));
                (declared.unwrap_or(UNKNOWN), None)
            }
        };
        let mut info = VarInfo {
            is_checked: true,
            ty,
            function: self.cx.function,
            ..VarInfo::default()
        };
        match (var.keyword, self.out.types.all[ty]) {
            (Keyword::Const, _) => info.value = value,
            (Keyword::Override, _) => info.value = self.overridden(var.ident, ty),
            (Keyword::Parameter, Type::Pointer(space, _, access)) => {
                info.memory = Some((space, access))
            }
            (Keyword::Let, Type::Pointer(..)) => {
                info.view = init.and_then(|init| {
                    Some(View {
                        is_aliased: true,
                        is_call: false,
                        ..init.view?
                    })
                });
            }
            (Keyword::Var, _) => info.memory = self.home(id),
            _ => {}
        }
        if info.memory.is_some() {
            info.view = Some(View {
                root: id,
                is_whole: true,
                is_aliased: false,
                is_call: false,
            });
        }
        self.out.vars[id] = info;
    }

    /// The memory that a `var` lives in.
    fn home(&mut self, id: VarId) -> Option<(Space, Access)> {
        let template = self.out.ast.vars[id].template;
        if template.len() > 2 {
            self.out.misfits.push(Misfit::Count {
                at: Asker::Var(id),
                name: "var".to_owned(),
                counted: Counted::TemplateArguments,
                given: template.len(),
                wanted: (1, 2),
            });
        }
        match self.out.ast.nth(template, 0) {
            Some(space) => self.memory(space, self.out.ast.nth(template, 1)),
            None if self.cx.function.is_some() => Some((Space::Function, Access::ReadWrite)),
            None => Some((Space::Handle, Access::Read)),
        }
    }

    /// Brings a checked local or parameter into scope.
    pub(super) fn declare(&mut self, id: VarId) {
        let name = self.out.ast.vars[id].ident.name;
        let hides = match self.locals.declare(name, Local::Var(id)) {
            Some((Local::Var(earlier), place)) if place as usize >= self.cx.scope => {
                self.out.misfits.push(Misfit::Redeclared(id, earlier));
                self.out.doubted.extend([id, earlier].map(Decl::Var));
                Some(earlier)
            }
            Some((Local::Var(outer), _)) => Some(outer),
            _ => self.global_var(name),
        };
        self.out.vars[id] = VarInfo {
            hides,
            function: self.cx.function,
            ..self.out.vars[id]
        };
    }

    /// Checks what a caller must know. The body waits, so that a chain of calls needs no recursion.
    fn signature(&mut self, id: Id<Function>) {
        let function = self.out.ast.functions[id];
        for attributes in [function.attributes, function.result_attributes] {
            self.check_attributes(attributes);
            self.attach(attributes, Holder::Function(id));
        }
        for position in function.parameters.positions() {
            self.var(self.out.ast.item(position));
        }
        self.out.functions[id].result =
            (function.result.map(|ty| self.ty(ty))).or(function.skipped_head.map(|_| UNKNOWN));
        // An imported entry point is not part of the pipeline, unless the root re-exports it.
        let is_exported = self.out.exported.contains(&Decl::Function(id));
        self.out.functions[id].stage = self
            .stage(function.attributes)
            .filter(|_| self.cx.module == Module::ROOT || is_exported);
        self.tasks.push_back((self.cx.module, Task::Body(id)));
    }

    fn body(&mut self, id: Id<Function>) {
        let function = self.out.ast.functions[id];
        self.cx.decl = Some(Decl::Function(id));
        self.cx.function = Some(id);
        self.cx.filter = self.modules[self.cx.module].filter;
        let outcome = self.enter_filters(function.attributes);
        self.recover(outcome);
        function
            .skipped_head
            .into_iter()
            .for_each(|head| self.skipped(head));
        for position in function.parameters.positions() {
            self.declare(self.out.ast.item(position));
        }
        self.statement(function.body);
        self.locals.close(0);
    }
}
