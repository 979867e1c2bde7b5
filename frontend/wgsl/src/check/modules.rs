//! WESL's modules: loading them, and following paths through them.

use std::cmp::Ordering;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shadelog_facts::{Source, Symbol};

use super::constants::Value;
use super::names::{Entry, Resolved};
use super::types::Scalar;
use super::{Checked, Checker, Stop};
use crate::arena::Id;
use crate::fault::Fault;
use crate::span::Span;
use crate::syntax::ast::{Attribute, Decl, ExprId, Function, Ident, Import, Item, Unit};
use crate::{Anchor, HostValue, limits, syntax};

pub(super) type ModuleId = Id<Module>;

pub(super) struct Module {
    source: Arc<Source>,
    /// Whether it failed to parse.
    is_broken: bool,
    imports: Vec<Vec<Ident>>,
    wildcards: Vec<Vec<Ident>>,
    /// The modules that it has reached, by their paths.
    reached: FxHashMap<Vec<Symbol>, ModuleId>,
    /// The last of its `diagnostic` directives.
    pub filter: Option<Id<Attribute>>,
}

impl Module {
    pub const ROOT: ModuleId = Id::new(0);
}

/// Work that nothing waits for.
pub(super) enum Task {
    Declaration(Decl),
    Body(Id<Function>),
    Assertion(ExprId),
}

/// The package of the constants that the host supplies.
const CONSTANTS: &str = "constants";

/// A name that is exported again more often than this goes round in a circle.
const MOST_HOPS: u32 = 64;

impl Checker<'_> {
    /// Parses a module, if it is new, and enters its names.
    pub(super) fn load(&mut self, source: &Arc<Source>) -> Checked<ModuleId> {
        if let Some(&id) = self.loaded.get(&source.name) {
            return if self.modules[id].is_broken {
                Err(Stop::Reported)
            } else {
                Ok(id)
            };
        }
        let too_long = || Fault::new(Span::default(), "the module and its imports exceed 4 GB");
        let span = self.out.sources.add(source).ok_or_else(too_long)?;
        let unit = syntax::parse(
            &source.text,
            span.start,
            &mut self.out.ast,
            self.facts,
            self.host,
        );
        let (imports, wildcards, reached) = Default::default();
        let filter = self.modules.iter().next().and_then(|(_, root)| root.filter);
        let (source, is_broken) = (source.clone(), unit.is_err());
        let id = self.modules.push(Module {
            source,
            is_broken,
            imports,
            wildcards,
            reached,
            filter,
        });
        self.loaded.insert(self.modules[id].source.name.clone(), id);
        let unit = unit?;
        let out = &mut self.out;
        out.exprs.cover(&out.ast.exprs);
        out.stmts.cover(&out.ast.stmts);
        out.vars.cover(&out.ast.vars);
        out.functions.cover(&out.ast.functions);
        for &disabled in &unit.disabled {
            out.mentioned
                .extend(syntax::names_in(out.sources.text(disabled), self.facts));
        }
        self.suppress_lines(&unit.comments);
        self.mention_imports(id, &unit);
        self.scope.reserve(unit.items.len() + 16);
        self.progress.reserve(unit.items.len());
        for (item, attributes, whole) in unit.items {
            self.suppress_all(attributes, whole);
            let outcome = self.enter(id, item, span);
            self.recover(outcome);
        }
        Ok(id)
    }

    /// Tells the host of the modules that `unit` would need under other flags.
    fn mention_imports(&self, id: ModuleId, unit: &Unit) {
        let dormant = unit.items.iter().filter_map(|(item, ..)| match item {
            Item::Import(import) => import
                .name
                .filter(|bound| self.out.mentioned.contains(&bound.name))
                .and(Some(import)),
            _ => None,
        });
        for Import { path, .. } in dormant.chain(&unit.disabled_imports) {
            let names: Vec<_> = path.iter().map(|segment| self.name(segment.name)).collect();
            // The last segment may name a module or an item.
            let paths = [&names[..], &names[..names.len().saturating_sub(1)]];
            for (anchor, rest) in paths.into_iter().filter_map(anchored) {
                self.host.mention(&self.modules[id].source, anchor, rest);
            }
        }
    }

    fn enter(&mut self, id: ModuleId, item: Item, file: Span) -> Checked<()> {
        let module = &mut self.modules[id];
        match item {
            Item::Decl(decl) => {
                if id == Module::ROOT {
                    self.tasks.push_back((id, Task::Declaration(decl)));
                }
                return self.bind(id, decl.ident(&self.out.ast), Entry::Decl(id, decl));
            }
            Item::Import(Import {
                path,
                name: Some(name),
            }) => {
                module.imports.push(path);
                let entry = Entry::Import(module.imports.len() - 1);
                return self.bind(id, name, entry);
            }
            Item::Import(Import { path, name: None }) => {
                let at = path
                    .last()
                    .map_or(Span::new(file.start, file.start), |last| last.span);
                match module.wildcards.len().cmp(&limits::WILDCARDS) {
                    Ordering::Less => module.wildcards.push(path),
                    Ordering::Equal => {
                        module.wildcards.push(path);
                        let message = format!(
                            "the module has more than {} imports with `*`",
                            limits::WILDCARDS
                        );
                        return Err(Fault::new(at, message).into());
                    }
                    Ordering::Greater => {}
                }
            }
            Item::ConstAssert(condition) => self.tasks.push_back((id, Task::Assertion(condition))),
            Item::Diagnostic(directive) => {
                let outer = module.filter;
                self.suppress(directive, file);
                self.modules[id].filter = self.filter(directive, outer)?;
            }
        }
        Ok(())
    }

    fn bind(&mut self, module: ModuleId, ident: Ident, entry: Entry) -> Checked<()> {
        let earlier = match self.scope.insert((module, ident.name), entry) {
            Some(Entry::Decl(_, decl)) => decl.ident(&self.out.ast),
            // Conditions often import one name twice.
            _ => return Ok(()),
        };
        let message = format!("`{}` is declared twice", self.name(ident.name));
        Err(Fault::new(ident.span, message)
            .note(earlier.span, "it is first declared here")
            .into())
    }

    /// What the name that `module`'s import at `index` binds stands for.
    pub(super) fn imported(&mut self, module: ModuleId, index: usize, hops: u32) -> Checked<Entry> {
        let path = self.modules[module].imports[index].clone();
        self.follow(module, &path, hops)
    }

    /// What a path in the code stands for. Its first segment may be a name that an import binds.
    pub(super) fn qualified(&mut self, mut path: Vec<Ident>) -> Checked<Entry> {
        let module = self.cx.module;
        let key = (module, path[0].name);
        if let Some(&(Entry::Import(index) | Entry::Followed(index, _))) = self.scope.get(&key) {
            path.splice(..1, self.modules[module].imports[index].iter().copied());
        }
        self.follow(module, &path, 0)
    }

    /// The declaration of `name` in a module whose names `module` imports with `*`.
    pub(super) fn through_wildcard(
        &mut self,
        module: ModuleId,
        name: Symbol,
    ) -> Checked<Option<Entry>> {
        for index in 0..self.modules[module].wildcards.len() {
            let path = self.modules[module].wildcards[index].clone();
            let target = self.module_at(module, &path, &path)?;
            match self.scope.get(&(target, name)) {
                Some(&entry @ Entry::Decl(..)) => return Ok(Some(entry)),
                Some(&(Entry::Import(index) | Entry::Followed(index, _))) => {
                    return self.imported(target, index, 1).map(Some);
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn follow(&mut self, from: ModuleId, path: &[Ident], hops: u32) -> Checked<Entry> {
        let Some((item, modules)) = path.split_last() else {
            return Err(Stop::Reported);
        };
        if let [package] = modules
            && self.name(package.name) == CONSTANTS
        {
            return self.host_constant(*item, path);
        }
        if hops > MOST_HOPS {
            return Err(self
                .unresolved(
                    path,
                    item.span,
                    "modules import it from each other in a circle",
                )
                .into());
        }
        let module = self.module_at(from, modules, path)?;
        match self.scope.get(&(module, item.name)) {
            Some(&entry @ Entry::Decl(..)) => Ok(entry),
            Some(&(Entry::Import(index) | Entry::Followed(index, _))) => {
                self.imported(module, index, hops + 1)
            }
            _ => {
                let (file, name) = (&self.modules[module].source.name, self.name(item.name));
                let mut fault = self.unresolved(
                    path,
                    item.span,
                    &format!("{file} does not declare `{name}`"),
                );
                if self.out.mentioned.contains(&item.name) {
                    fault =
                        fault.help("it may need a flag that is off: set it with `--define FLAG`");
                } else if self.is_news(item.span) {
                    fault = fault.suggest(name, self.names_of(module));
                }
                Err(fault.into())
            }
        }
    }

    fn host_constant(&mut self, item: Ident, path: &[Ident]) -> Checked<Entry> {
        let name = self.name(item.name);
        let (scalar, value) = match self.host.constant(name) {
            Some(HostValue::Bool(value)) => (Scalar::Bool, Value::Bool(value)),
            Some(HostValue::Int(value)) => (Scalar::AbstractInt, Value::Int(value)),
            Some(HostValue::Float(value)) => (Scalar::AbstractFloat, Value::Float(value)),
            None => {
                let fault =
                    self.unresolved(path, item.span, "the host gives this constant no value");
                return Err(fault
                    .help(format!(
                        "set it with `--define {name}=VALUE`, or in shadelog.toml"
                    ))
                    .into());
            }
        };
        Ok(Entry::Known(Resolved::Constant(
            scalar,
            self.out.values.all.push(value),
        )))
    }

    /// The module that the first segments of `whole` name.
    fn module_at(
        &mut self,
        from: ModuleId,
        segments: &[Ident],
        whole: &[Ident],
    ) -> Checked<ModuleId> {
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
        let source = source.map_err(|why| self.unresolved(whole, span, &why))?;
        let module = self.load(&source)?;
        self.modules[from].reached.insert(key, module);
        Ok(module)
    }

    fn unresolved(&self, path: &[Ident], at: Span, why: &str) -> Fault {
        let names: Vec<_> = path.iter().map(|segment| self.name(segment.name)).collect();
        Fault::new(
            at,
            format!("cannot resolve the import `{}`: {why}", names.join("::")),
        )
    }
}

/// Where a module path starts, and the segments below that.
fn anchored<'p, 'n>(names: &'p [&'n str]) -> Option<(Anchor<'n>, &'p [&'n str])> {
    let supers = names.iter().take_while(|&&name| name == "super").count();
    Some(match names.split_first()? {
        (&"package", rest) => (Anchor::Package, rest),
        (&"super", _) => (Anchor::Super(supers), &names[supers..]),
        (&package, rest) => (Anchor::Named(package), rest),
    })
}
