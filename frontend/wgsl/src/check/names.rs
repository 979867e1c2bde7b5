//! From a name to what it stands for: a local, a declaration, an import or a predeclared thing.

use shadelog_facts::{HOLE, Symbol};

use super::builtins::Builtin;
use super::constants::ValueId;
use super::generators::Generator;
use super::modules::ModuleId;
use super::predeclared;
use super::types::{Scalar, TypeId};
use super::{Checked, Checker, Stop};
use crate::Undeclared;
use crate::arena::{Id, List};
use crate::fault::{Fault, excerpt, near_name};
use crate::span::Span;
use crate::syntax::ast::{Decl, Expr, ExprId, ExprKind, Function, Ident, VarId};

#[derive(Clone, Copy)]
pub(super) enum Resolved {
    Var(VarId),
    Function(Id<Function>),
    Type(TypeId),
    Generator(Symbol, Generator),
    Builtin(Symbol, Builtin),
    Constant(Scalar, ValueId),
    /// Anything at all. No use of it is at fault.
    Unknown,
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

/// What a name means within a function.
#[derive(Clone, Copy)]
pub(super) enum Local {
    Var(VarId),
    /// Skipped text may declare it.
    Unknown,
}

/// A local, with its place in [`Locals::declared`].
type Placed = (Local, u32);

/// The declarations in scope within a function.
#[derive(Default)]
pub(super) struct Locals {
    by_symbol: Vec<Option<Placed>>,
    /// Each name declared, with what it meant before.
    declared: Vec<(Symbol, Option<Placed>)>,
}

impl Locals {
    /// Declares `local`, and returns the one that it hides.
    pub fn declare(&mut self, name: Symbol, local: Local) -> Option<Placed> {
        let index = name.0 as usize;
        self.by_symbol
            .resize(self.by_symbol.len().max(index + 1), None);
        let hidden = self.by_symbol[index].replace((local, self.declared.len() as u32));
        self.declared.push((name, hidden));
        hidden
    }

    pub fn names(&self) -> impl DoubleEndedIterator<Item = Symbol> {
        self.declared.iter().map(|&(name, _)| name)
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
    pub(super) fn resolve(&mut self, id: ExprId) -> (Resolved, List<Expr>) {
        let ast = &self.out.ast;
        let Expr { kind, span } = ast.exprs[id];
        let (outcome, template) = match kind {
            ExprKind::Name(name) => (self.lookup(name, span), List::EMPTY),
            ExprKind::Path(path) => {
                let path = ast.paths[path];
                let mut segments = ast.items(path.segments).map(|segment| ast.idents[segment]);
                let outcome = if path.segments.len() == 1
                    && let Some(only) = segments.next()
                {
                    drop(segments);
                    self.lookup(only.name, only.span)
                } else {
                    let segments = segments.collect();
                    (self.qualified(segments)).and_then(|entry| self.open(entry, span))
                };
                (outcome, path.template)
            }
            ExprKind::Unknown => {
                self.skipped(span);
                (Err(Stop::Reported), List::EMPTY)
            }
            _ => (Err(self.not_a(id, "a type").into()), List::EMPTY),
        };
        let resolved = self.recover(outcome).unwrap_or(Resolved::Unknown);
        if matches!(resolved, Resolved::Unknown) && !template.is_empty() {
            self.doubt_names(span);
        }
        (resolved, template)
    }

    /// Reports that the name `id`, which stands for `resolved`, is not what is `expected`.
    pub(super) fn misused(&mut self, id: ExprId, resolved: Resolved, expected: &str) {
        let fault = self.not_a(id, expected);
        let ident = match resolved {
            Resolved::Unknown => return self.mark_incomplete(),
            Resolved::Var(var) => {
                self.out.doubted.insert(Decl::Var(var));
                self.out.ast.vars[var].ident
            }
            _ => return self.report(fault),
        };
        let hides = self.predeclared(ident.name).is_some();
        let note = if hides {
            "this hides the predeclared one"
        } else {
            "it is declared here"
        };
        self.report(fault.note(ident.span, note));
    }

    pub(super) fn not_a(&self, id: ExprId, expected: &str) -> Fault {
        let text = excerpt(self.out.text(id));
        let message = format!("expected {expected}, but `{text}` is not one");
        Fault::new(self.out.ast.exprs[id].span, message)
    }

    #[inline]
    pub(super) fn local(&self, name: Symbol) -> Option<Local> {
        self.cx.function?;
        Some((*self.locals.by_symbol.get(name.0 as usize)?)?.0)
    }

    /// Whether the function or the module declares `name`.
    pub(super) fn is_declared(&self, name: Symbol) -> bool {
        matches!(self.local(name), Some(Local::Var(_)))
            || matches!(
                self.scope.get(&(self.cx.module, name)),
                Some(Entry::Decl(..))
            )
    }

    #[inline]
    fn lookup(&mut self, name: Symbol, span: Span) -> Checked<Resolved> {
        match self.local(name) {
            Some(Local::Var(var)) => return Ok(Resolved::Var(var)),
            Some(Local::Unknown) => return Ok(Resolved::Unknown),
            None => {}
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
                let found = found.map_or_else(|| self.undeclared(name, span), Ok);
                let entry = *found.as_ref().unwrap_or(&Entry::Unresolvable);
                self.scope.insert(key, entry);
                found?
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
                self.out.mentions.push((span, decl));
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
    fn out_of_scope(&self, name: Symbol) -> Option<VarId> {
        let ast = &self.out.ast;
        let body = ast.stmts[ast.functions[self.cx.function?].body].span;
        let is_it =
            |ident: Ident| ident.name == name && (body.start..body.end).contains(&ident.span.start);
        // A first reading of a file with syntax errors leaves earlier copies.
        let found = ast.vars.iter().filter(|(_, var)| is_it(var.ident)).last();
        Some(found?.0)
    }

    /// What a name that nothing declares stands for.
    #[cold]
    fn undeclared(&mut self, name: Symbol, span: Span) -> Checked<Entry> {
        if self.name(name).contains(HOLE) {
            return Err(Stop::Reported);
        }
        if self.may_supply_names() {
            let value = self.host.constant(self.name(name));
            let value = value.map(|value| self.host_value(value));
            return value.ok_or_else(|| self.supplied(name, span));
        }
        if self.has_room() && self.out_of_scope(name).is_some() {
            return Err(self.unknown(name, span));
        }
        match self.host.undeclared(self.name(name)) {
            Undeclared::Value(value) => Ok(self.host_value(value)),
            Undeclared::Supplied => Err(Stop::Reported),
            Undeclared::Unknown(None) => Err(self.unknown(name, span)),
            Undeclared::Unknown(Some(help)) => {
                let message = format!("unknown name `{}`", excerpt(self.name(name)));
                Err(Fault::new(span, message).help(help).into())
            }
        }
    }

    /// The name in scope that `name` may be a misspelling of.
    pub(super) fn near(&self, name: Symbol) -> Option<String> {
        let locals = self.locals.names().map(|local| self.name(local));
        let known = locals.chain(self.names_of(self.cx.module));
        // The author's own names come first.
        let own = near_name(self.name(name), known);
        own.or_else(|| near_name(self.name(name), predeclared::names()))
            .map(str::to_owned)
    }

    /// The fault of an unknown name. What was probably meant counts as used.
    pub(super) fn unknown(&mut self, symbol: Symbol, span: Span) -> Stop {
        if !self.has_room() {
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
            self.out.doubted.insert(Decl::Var(local));
            return fault
                .note(
                    self.out.ast.vars[local].ident.span,
                    "one of that name is declared here",
                )
                .help("a local can be used only after its declaration, and within its block")
                .into();
        }
        let Some(near) = self.near(symbol) else {
            return fault.into();
        };
        let meant = self.facts.symbol(&near);
        self.doubt(meant);
        fault.meaning(self.name(symbol), &near).into()
    }
}
