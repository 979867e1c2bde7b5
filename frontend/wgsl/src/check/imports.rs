//! From a path or a wildcard to a declaration of another module, as far as its visibility allows.

use shadelog_facts::Symbol;

use super::constants::Value;
use super::modules::{Module, ModuleId, anchored};
use super::names::{Entry, Resolved};
use super::types::Scalar;
use super::{Checked, Checker, Stop};
use crate::fault::Fault;
use crate::span::Span;
use crate::syntax::ast::{Decl, Ident, Import, Visibility};
use crate::{Anchor, HostValue};

/// The package of the constants that the host supplies, unless a dependency has that name.
const CONSTANTS: &str = "constants";

/// A name that is exported again more often than this goes round in a circle.
const MOST_HOPS: u32 = 64;

/// A module as another one sees it.
#[derive(Clone, Copy)]
pub(super) struct Reached {
    module: ModuleId,
    /// The least visibility of the declarations that may be used.
    sees: Visibility,
}

/// What a module has under a name.
enum Offer {
    Declared(Decl),
    /// Its `public import` at this index.
    Exported(usize),
    /// Something that the asker may not use, and why.
    Hidden(Ident, &'static str),
    Nothing,
}

impl Checker<'_> {
    /// What the name that `module`'s import at `index` binds stands for.
    pub(super) fn imported(&mut self, module: ModuleId, index: usize, hops: u32) -> Checked<Entry> {
        let import = self.modules[module].imports[index].clone();
        let entry = self.follow(module, &import.path, hops)?;
        if let Entry::Decl(_, decl) = entry {
            let names = import.path.last().into_iter().chain(&import.name);
            self.out
                .mentions
                .extend(names.map(|name| (name.span, decl)));
        }
        if let (Entry::Decl(_, decl), Some(name)) = (entry, import.path.last())
            && import.visibility == Visibility::Public
            && self.out.ast.visibility(decl) != Visibility::Public
        {
            let message = format!(
                "`{}` cannot be re-exported, as it is not `public`",
                self.name(name.name)
            );
            let fault = Fault::new(name.span, message)
                .note(decl.ident(&self.out.ast).span, "it is declared here")
                .help("declare it `public`");
            self.recover::<()>(Err(fault.into()));
        }
        Ok(entry)
    }

    /// What a path in the code stands for. Its first segment may be a name that an import binds.
    pub(super) fn qualified(&mut self, mut path: Vec<Ident>) -> Checked<Entry> {
        let module = &self.modules[self.cx.module];
        if let Some(&index) = module.bound.get(&path[0].name) {
            path.splice(..1, module.imports[index].path.iter().copied());
        }
        self.follow(self.cx.module, &path, 0)
    }

    /// What `name`, which `module` uses at `at`, stands for in the modules that it imports with `*`.
    pub(super) fn through_wildcard(
        &mut self,
        module: ModuleId,
        name: Symbol,
        at: Span,
    ) -> Checked<Option<Entry>> {
        let mut found = None;
        for index in 0..self.modules[module].wildcards.len() {
            let path = self.modules[module].wildcards[index].clone();
            let target = match self.module_at(module, &path, &path) {
                Err(Stop::Reported) if self.is_absent(path[0].name) => {
                    self.open_module(module);
                    continue;
                }
                target => target?,
            };
            let entry = match self.offer(target, name) {
                Offer::Declared(decl) => Entry::Decl(target.module, decl),
                Offer::Exported(index) => self.imported(target.module, index, 1)?,
                Offer::Nothing if self.is_skipped(target.module, name) => {
                    Entry::Known(Resolved::Unknown)
                }
                Offer::Hidden(..) | Offer::Nothing => continue,
            };
            match (*found.get_or_insert(entry), entry) {
                (Entry::Decl(_, first), Entry::Decl(_, second)) if first != second => {
                    self.scope.insert((module, name), Entry::Unresolvable);
                    return Err(self.ambiguous(name, at, [first, second]).into());
                }
                _ => {}
            }
        }
        Ok(found)
    }

    fn ambiguous(&self, name: Symbol, at: Span, [first, second]: [Decl; 2]) -> Fault {
        let message = format!(
            "`{}` is ambiguous: two imports with `*` bring it in",
            self.name(name)
        );
        Fault::new(at, message)
            .note(first.ident(&self.out.ast).span, "it could be this")
            .note(second.ident(&self.out.ast).span, "or this")
            .help("import the one that you mean by name")
    }

    /// Checks the import at `index`, whose name an earlier one has bound.
    pub(super) fn imported_again(&mut self, module: ModuleId, index: usize) -> Checked<()> {
        let Module { imports, bound, .. } = &self.modules[module];
        let later = imports[index].clone();
        let Some(name) = later.name else {
            return Ok(());
        };
        let earlier = imports[bound[&name.name]].clone();
        let names = |import: &Import| import.path.iter().map(|at| at.name).collect::<Vec<_>>();
        let problem = if names(&earlier) == names(&later) {
            // Conditions that each need a name often hold together.
            if earlier.is_conditional || later.is_conditional {
                return Ok(());
            }
            "is imported twice"
        } else {
            // Two paths to one declaration are no collision.
            match [&earlier, &later].map(|import| self.follow(module, &import.path, 0)) {
                [Ok(Entry::Decl(_, a)), Ok(Entry::Decl(_, b))] if a == b => return Ok(()),
                _ => "is imported from two places",
            }
        };
        let message = format!("`{}` {problem}", self.name(name.name));
        Err(Fault::new(name.span, message)
            .note(
                earlier.name.unwrap_or(name).span,
                "it is first imported here",
            )
            .help("remove one, or rename it with `as`")
            .into())
    }

    /// Brings in what the root module re-exports, which is as much part of the pipeline as its own.
    pub(super) fn exports(&mut self) {
        let mut exported = Vec::new();
        for index in 0..self.modules[Module::ROOT].imports.len() {
            let import = &self.modules[Module::ROOT].imports[index];
            if let Some(name) = import.name.filter(|_| import.is_exported) {
                let outcome = self.imported(Module::ROOT, index, 0);
                if let Some(Entry::Decl(module, decl)) = self.recover(outcome) {
                    self.out.exported.insert(decl);
                    exported.push((module, decl, name.span));
                }
            }
        }
        // Only now, as one of them may need another.
        for (module, decl, span) in exported {
            let outcome = self.demand(module, decl, span);
            self.recover(outcome);
        }
    }

    fn offer(&self, Reached { module, sees }: Reached, name: Symbol) -> Offer {
        let (ast, owner) = (&self.out.ast, &self.modules[module]);
        if let Some(&index) = owner.bound.get(&name) {
            return match owner.imports[index] {
                Import {
                    is_exported: false,
                    name: Some(bound),
                    ..
                } => Offer::Hidden(bound, "only imports it, and not with `public import`"),
                _ => Offer::Exported(index),
            };
        }
        // The scope also remembers what the module has found through its own wildcards.
        match self.scope.get(&(module, name)) {
            Some(&Entry::Decl(home, decl)) if home == module && decl.ident(ast).name == name => {
                match ast.visibility(decl) {
                    level if level >= sees => Offer::Declared(decl),
                    Visibility::Private => Offer::Hidden(decl.ident(ast), "declares it `private`"),
                    _ => Offer::Hidden(
                        decl.ident(ast),
                        "is in another package, and does not declare it `public`",
                    ),
                }
            }
            _ => Offer::Nothing,
        }
    }

    fn follow(&mut self, from: ModuleId, path: &[Ident], hops: u32) -> Checked<Entry> {
        let Some((item, modules)) = path.split_last() else {
            return Err(Stop::Reported);
        };
        if hops > MOST_HOPS {
            let why = "modules import it from each other in a circle";
            return Err(self.unresolved(path, item.span, why).into());
        }
        let target = self.module_at(from, modules, path);
        if matches!(modules, [package] if self.name(package.name) == CONSTANTS)
            && !matches!(target, Ok(it) if !matches!(self.offer(it, item.name), Offer::Nothing))
        {
            return self.host_constant(*item, path);
        }
        let target = target?;
        let start = self.modules[target.module].start;
        (self.out.module_mentions).extend(modules.last().map(|name| (name.span, start)));
        let file = &self.modules[target.module].source.name;
        let fault = match self.offer(target, item.name) {
            Offer::Declared(decl) => return Ok(Entry::Decl(target.module, decl)),
            Offer::Exported(index) => return self.imported(target.module, index, hops + 1),
            Offer::Hidden(ident, why) => self
                .unresolved(path, item.span, &format!("{file} {why}"))
                .note(ident.span, "it does so here"),
            Offer::Nothing if self.is_skipped(target.module, item.name) => {
                return Err(Stop::Reported);
            }
            Offer::Nothing => {
                let name = self.name(item.name);
                let why = format!("{file} does not declare `{name}`");
                let fault = self.unresolved(path, item.span, &why);
                if self.out.mentioned.contains(&item.name) {
                    fault.help("it may need a flag that is off: set it with `--define FLAG`")
                } else if self.is_news(item.span) {
                    fault.suggest(name, self.names_of(target.module))
                } else {
                    fault
                }
            }
        };
        Err(fault.into())
    }

    fn host_constant(&mut self, item: Ident, path: &[Ident]) -> Checked<Entry> {
        let name = self.name(item.name);
        let Some(value) = self.host.constant(name) else {
            let fault = self.unresolved(path, item.span, "the host gives this constant no value");
            let help = format!("set it with `--define {name}=VALUE`, or in shadelog.toml");
            return Err(fault.help(help).into());
        };
        Ok(self.host_value(value))
    }

    pub(super) fn host_value(&mut self, value: HostValue) -> Entry {
        let (scalar, value) = match value {
            HostValue::Bool(value) => (Scalar::Bool, Value::Bool(value)),
            HostValue::Int(value) => (Scalar::AbstractInt, Value::Int(value)),
            HostValue::Float(value) => (Scalar::AbstractFloat, Value::Float(value)),
        };
        Entry::Known(Resolved::Constant(scalar, self.out.values.all.push(value)))
    }

    /// The module that the first segments of `whole` name.
    fn module_at(
        &mut self,
        from: ModuleId,
        segments: &[Ident],
        whole: &[Ident],
    ) -> Checked<Reached> {
        let key: Vec<_> = segments.iter().map(|segment| segment.name).collect();
        if let Some(&known) = self.modules[from].reached.get(&key) {
            return Ok(known);
        }
        let span = segments
            .last()
            .or(whole.last())
            .map_or_else(Span::default, |last| last.span);
        let names: Vec<_> = key.iter().map(|&name| self.name(name)).collect();
        let (anchor, rest) =
            anchored(&names).ok_or_else(|| self.unresolved(whole, span, "it names no module"))?;
        let source = self.host.module(&self.modules[from].source, anchor, rest);
        let is_absent = |name| {
            let is_constant = name == CONSTANTS && rest.is_empty();
            !is_constant && self.host.lacks_package(&self.modules[from].source, name)
        };
        let source = match (source, anchor) {
            (Ok(source), _) => source,
            (Err(why), Anchor::Named(name)) if is_absent(name) => {
                return Err(self.absent_package(segments[0], why));
            }
            (Err(why), _) => return Err(self.unresolved(whole, span, &why).into()),
        };
        let module = self.load(&source)?;
        let sees = self.sight(from, module, &key);
        let reached = Reached { module, sees };
        self.modules[from].reached.insert(key, reached);
        Ok(reached)
    }

    /// The least visibility that `from` may use of `module`, which it reaches by `path`.
    fn sight(&self, from: ModuleId, module: ModuleId, path: &[Symbol]) -> Visibility {
        let names: Vec<_> = path.iter().map(|&name| self.name(name)).collect();
        let [asker, target] = [from, module].map(|id| &self.modules[id]);
        // A package may call itself by its name.
        let is_own = |rest| {
            let own = self.host.module(&asker.source, Anchor::Package, rest);
            own.is_ok_and(|own| own.name == target.source.name)
        };
        match anchored(&names) {
            _ if from == module => Visibility::Private,
            // Most libraries are older than visibility, and mark nothing `public`.
            Some((Anchor::Named(_), rest)) if target.has_public && !is_own(rest) => {
                Visibility::Public
            }
            _ => Visibility::Package,
        }
    }

    fn unresolved(&self, path: &[Ident], at: Span, why: &str) -> Fault {
        let names: Vec<_> = path.iter().map(|segment| self.name(segment.name)).collect();
        Fault::new(
            at,
            format!("cannot resolve the import `{}`: {why}", names.join("::")),
        )
    }
}
