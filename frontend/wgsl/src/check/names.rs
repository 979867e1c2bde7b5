//! From a name to what it stands for: a local, a declaration, an import or a predeclared thing.

use shadelog_facts::Symbol;

use super::builtins::Builtin;
use super::constants::ValueId;
use super::generators::Generator;
use super::modules::ModuleId;
use super::predeclared;
use super::types::{Scalar, TypeId};
use super::{Checked, Checker, MOST_FAULTS, Stop};
use crate::arena::{Id, List};
use crate::fault::{Fault, excerpt};
use crate::span::Span;
use crate::syntax::ast::{Decl, Expr, ExprId, ExprKind, Function, VarId};

#[derive(Clone, Copy)]
pub(super) enum Resolved {
    Var(VarId),
    Function(Id<Function>),
    Type(TypeId),
    Generator(Symbol, Generator),
    Builtin(Symbol, Builtin),
    Constant(Scalar, ValueId),
}

/// What a name means at module scope.
#[derive(Clone, Copy)]
pub(super) enum Entry {
    Decl(ModuleId, Decl),
    /// The module's import at this index, which is followed only when it is used.
    Import(usize),
    /// Such an import, with the declaration that it led to.
    Followed(ModuleId, Decl),
    Known(Resolved),
    /// Its fault has been reported.
    Unresolvable,
}

/// The declarations in scope within a function.
#[derive(Default)]
pub(super) struct Locals {
    by_symbol: Vec<Option<VarId>>,
    /// Each name declared, with what it meant before.
    declared: Vec<(Symbol, Option<VarId>)>,
}

impl Locals {
    fn get(&self, name: Symbol) -> Option<VarId> {
        *self.by_symbol.get(name.0 as usize)?
    }

    /// Declares `var`, and returns the local that it hides.
    pub fn declare(&mut self, name: Symbol, var: VarId) -> Option<VarId> {
        let index = name.0 as usize;
        self.by_symbol
            .resize(self.by_symbol.len().max(index + 1), None);
        let hidden = self.by_symbol[index].replace(var);
        self.declared.push((name, hidden));
        hidden
    }

    pub fn open(&self) -> usize {
        self.declared.len()
    }

    pub fn close(&mut self, scope: usize) {
        for (name, hidden) in self.declared.drain(scope..).rev() {
            self.by_symbol[name.0 as usize] = hidden;
        }
    }
}

impl Checker<'_> {
    /// What the name or path `id` stands for, with its template list.
    #[inline]
    pub(super) fn resolve(&mut self, id: ExprId) -> Checked<(Resolved, List<Expr>)> {
        let ast = &self.out.ast;
        let Expr { kind, span } = ast.exprs[id];
        match kind {
            ExprKind::Name(name) => Ok((self.lookup(name, span)?, List::EMPTY)),
            ExprKind::Path(path) => {
                let path = ast.paths[path];
                let mut segments = ast.items(path.segments).map(|segment| ast.idents[segment]);
                let resolved = if path.segments.len() == 1
                    && let Some(only) = segments.next()
                {
                    drop(segments);
                    self.lookup(only.name, only.span)?
                } else {
                    let segments = segments.collect();
                    let entry = self.qualified(segments)?;
                    self.open(entry, span)?
                };
                Ok((resolved, path.template))
            }
            _ => Err(self.misused(id, "a type")),
        }
    }

    /// The type that `id` names.
    pub(super) fn ty(&mut self, id: ExprId) -> Checked<TypeId> {
        self.deeper(id, |this| match this.resolve(id)? {
            (Resolved::Type(ty), _) => Ok(ty),
            (Resolved::Generator(name, generator), template) => {
                this.generate(name, generator, template, this.out.ast.exprs[id].span)
            }
            _ => Err(this.misused(id, "a type")),
        })
    }

    pub(super) fn misused(&self, id: ExprId, expected: &str) -> Stop {
        let message = format!(
            "expected {expected}, but `{}` is not one",
            excerpt(self.out.text(id))
        );
        Fault::new(self.out.ast.exprs[id].span, message).into()
    }

    #[inline]
    fn lookup(&mut self, name: Symbol, span: Span) -> Checked<Resolved> {
        if let Some(local) = self.locals.get(name).filter(|_| self.cx.function.is_some()) {
            return Ok(Resolved::Var(local));
        }
        let key = (self.cx.module, name);
        let entry = match self.scope.get(&key) {
            Some(&Entry::Import(index)) => {
                let outcome = self.imported(key.0, index, 0);
                match outcome {
                    Ok(Entry::Decl(module, decl)) => {
                        self.scope.insert(key, Entry::Followed(module, decl))
                    }
                    Ok(_) => None,
                    Err(_) => self.scope.insert(key, Entry::Unresolvable),
                };
                outcome?
            }
            Some(&entry) => entry,
            None => {
                let found = self.through_wildcard(key.0, name, span)?;
                let found = found.or_else(|| self.predeclared(name).map(Entry::Known));
                self.scope.insert(key, found.unwrap_or(Entry::Unresolvable));
                found.ok_or_else(|| self.unknown(name, span))?
            }
        };
        self.open(entry, span)
    }

    /// Uses an entry, which brings its declaration into the program.
    fn open(&mut self, entry: Entry, span: Span) -> Checked<Resolved> {
        match entry {
            Entry::Known(resolved) => Ok(resolved),
            Entry::Import(_) | Entry::Unresolvable => Err(Stop::Reported),
            Entry::Decl(module, decl) | Entry::Followed(module, decl) => {
                match self.cx.decl {
                    Some(user) => self.out.references.push((user, decl)),
                    None => self.out.asserted.push(decl),
                }
                self.demand(module, decl, span)
            }
        }
    }

    /// The variable at module scope that a local called `name` would hide.
    pub(super) fn global_var(&self, name: Symbol) -> Option<VarId> {
        match self.scope.get(&(self.cx.module, name))? {
            Entry::Decl(_, Decl::Var(var)) => Some(*var),
            _ => None,
        }
    }

    pub(super) fn names_of(&self, module: ModuleId) -> impl Iterator<Item = &str> {
        let entries = self
            .scope
            .iter()
            .filter(|(_, entry)| !matches!(entry, Entry::Unresolvable));
        entries
            .filter(move |((owner, _), _)| *owner == module)
            .map(|((_, name), _)| self.name(*name))
    }

    /// Where the current function declares `name`.
    fn out_of_scope(&self, name: Symbol) -> Option<Span> {
        let ast = &self.out.ast;
        let body = ast.stmts[ast.functions[self.cx.function?].body].span;
        let mut idents = ast.vars.iter().map(|(_, var)| var.ident);
        let found = idents
            .find(|ident| ident.name == name && (body.start..body.end).contains(&ident.span.start));
        Some(found?.span)
    }

    fn unknown(&self, symbol: Symbol, span: Span) -> Stop {
        if self.faults.len() >= MOST_FAULTS {
            return Stop::Reported;
        }
        let name = self.name(symbol);
        let fault = Fault::new(span, format!("unknown name `{}`", excerpt(name)));
        if self.out.mentioned.contains(&symbol) {
            return fault
                .help("it may need a flag that is off: set it with `--define FLAG`")
                .into();
        }
        if let Some(local) = self.out_of_scope(symbol) {
            return fault
                .note(local, "one of that name is declared here")
                .help("a local can be used only after its declaration, and within its block")
                .into();
        }
        let locals = self
            .locals
            .declared
            .iter()
            .map(|&(local, _)| self.name(local));
        fault
            .suggest(
                name,
                locals
                    .chain(self.names_of(self.cx.module))
                    .chain(predeclared::names()),
            )
            .into()
    }
}
