//! WESL's modules: loading them, and entering their names.

use std::cmp::Ordering;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shadelog_facts::{Source, Symbol};

use super::imports::Reached;
use super::names::Entry;
use super::{Checked, Checker, Stop};
use crate::arena::{Id, List};
use crate::fault::Fault;
use crate::span::Span;
use crate::syntax::ast::{
    Attribute, Decl, ExprId, Function, Ident, Import, Item, Unit, Visibility,
};
use crate::{Anchor, limits, syntax};

pub(super) type ModuleId = Id<Module>;

pub(super) struct Module {
    pub source: Arc<Source>,
    /// The offset of its text.
    pub start: u32,
    /// Whether it failed to parse.
    is_broken: bool,
    /// Whether it marks a declaration `public`.
    pub has_public: bool,
    /// Its imports that bind a name.
    pub imports: Vec<Import>,
    /// The place in `imports` of the one that binds each name.
    pub bound: FxHashMap<Symbol, usize>,
    pub wildcards: Vec<Vec<Ident>>,
    /// The modules that it has reached, by their paths.
    pub reached: FxHashMap<Vec<Symbol>, Reached>,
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
    /// The import at this index binds the name of an earlier one.
    Duplicate(usize),
    /// What the root module re-exports.
    Exports,
}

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
        let (has_public, imports, bound, wildcards, reached) = Default::default();
        let filter = self.modules.iter().next().and_then(|(_, root)| root.filter);
        let (source, is_broken) = (source.clone(), unit.is_err());
        let id = self.modules.push(Module {
            source,
            start: span.start,
            is_broken,
            has_public,
            imports,
            bound,
            wildcards,
            reached,
            filter,
        });
        self.loaded.insert(self.modules[id].source.name.clone(), id);
        let mut unit = match unit {
            Ok(unit) => unit,
            Err(faults) => {
                faults.into_iter().for_each(|fault| self.report(fault));
                return Err(Stop::Reported);
            }
        };
        let mut damaged: Vec<_> = unit
            .faults
            .iter()
            .filter_map(|fault| fault.skipped)
            .collect();
        damaged.extend(&unit.holes.dropped);
        damaged.sort_unstable_by_key(|span| span.start);
        damaged.dedup_by(|inner, outer| inner.end <= outer.end);
        unit.faults.drain(..).for_each(|fault| self.report(fault));
        self.enter_holes(id, &unit.holes);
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
        if id == Module::ROOT {
            self.tasks.push_back((id, Task::Exports));
        }
        let mut skipped = Vec::new();
        self.out
            .directives
            .extend(unit.items.iter().filter_map(|(item, ..)| match item {
                Item::Directive(directive) => Some(*directive),
                _ => None,
            }));
        self.assess_heads(&unit.items, &damaged);
        let earlier = self.out.items.len();
        for (item, attributes, whole) in unit.items {
            match item {
                Item::Skipped => skipped.push(whole),
                Item::Decl(decl) => {
                    self.out.items.push((decl, whole));
                    self.assess(decl, whole, &damaged);
                }
                // Of several names in one item, only the last has the text.
                Item::Import(_) | Item::Directive(_) | Item::Diagnostic(_)
                    if self.out.items.len() == earlier && whole != Span::default() =>
                {
                    self.out.heads.push(whole);
                }
                _ => {}
            }
            self.suppress_all(attributes, whole);
            let outcome = self.enter(id, item, span);
            self.recover(outcome);
        }
        skipped
            .into_iter()
            .for_each(|span| self.skipped_items(id, span));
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
        match item {
            Item::Decl(decl) => {
                if id == Module::ROOT {
                    self.tasks.push_back((id, Task::Declaration(decl)));
                }
                self.bind(id, decl.ident(&self.out.ast), Entry::Decl(id, decl))?;
                match self.out.ast.visibility(decl) {
                    Visibility::Public => self.modules[id].has_public = true,
                    Visibility::Package => {}
                    Visibility::Private => self.may_be_private(decl)?,
                }
            }
            Item::Import(import) => match import.name {
                Some(name) => self.enter_import(id, name, import)?,
                None => self.enter_wildcard(id, import.path)?,
            },
            Item::ConstAssert(condition) => self.tasks.push_back((id, Task::Assertion(condition))),
            Item::Directive(_) | Item::Skipped => {}
            Item::Diagnostic(directive) => {
                let outer = self.modules[id].filter;
                self.suppress(directive, file);
                self.modules[id].filter = self.filter(directive, outer)?;
            }
        }
        Ok(())
    }

    fn enter_import(&mut self, id: ModuleId, name: Ident, import: Import) -> Checked<()> {
        let module = &mut self.modules[id];
        let (index, is_exported) = (module.imports.len(), import.is_exported);
        module.imports.push(import);
        let first = *module.bound.entry(name.name).or_insert(index);
        if first == index {
            return self.bind(id, name, Entry::Import(index));
        }
        module.imports[first].is_exported |= is_exported;
        self.tasks.push_back((id, Task::Duplicate(index)));
        Ok(())
    }

    fn enter_wildcard(&mut self, id: ModuleId, path: Vec<Ident>) -> Checked<()> {
        let wildcards = &mut self.modules[id].wildcards;
        let at = path.last().map_or_else(Span::default, |last| last.span);
        let room = wildcards.len().cmp(&limits::WILDCARDS);
        if room != Ordering::Greater {
            wildcards.push(path);
        }
        if room == Ordering::Equal {
            let most = limits::WILDCARDS;
            let message = format!("the module has more than {most} imports with `*`");
            return Err(Fault::new(at, message).into());
        }
        Ok(())
    }

    fn bind(&mut self, module: ModuleId, ident: Ident, entry: Entry) -> Checked<()> {
        let earlier = match self.scope.insert((module, ident.name), entry) {
            Some(Entry::Decl(_, decl)) => {
                self.out.doubted.insert(decl);
                Some((decl.ident(&self.out.ast), "declared"))
            }
            Some(Entry::Import(index)) => {
                (self.modules[module].imports[index].name).zip(Some("imported"))
            }
            _ => None,
        };
        let Some((earlier, how)) = earlier else {
            return Ok(());
        };
        let name = self.name(ident.name);
        let message = match (how, entry) {
            ("declared", Entry::Decl(..)) => format!("`{name}` is declared twice"),
            _ => format!("`{name}` is both imported and declared"),
        };
        Err(Fault::new(ident.span, message)
            .note(earlier.span, format!("it is first {how} here"))
            .into())
    }

    /// The host must be able to name entry points and resources.
    fn may_be_private(&self, decl: Decl) -> Checked<()> {
        let ast = &self.out.ast;
        let has = |list: List<Attribute>, names: &[&str]| {
            (ast.items(list)).any(|id| names.contains(&self.name(ast.attributes[id].name)))
        };
        let what = match decl {
            Decl::Function(id)
                if has(
                    ast.functions[id].attributes,
                    &["vertex", "fragment", "compute"],
                ) =>
            {
                "an entry point"
            }
            Decl::Var(id) if has(ast.vars[id].attributes, &["binding"]) => "a resource",
            _ => return Ok(()),
        };
        let message = format!("{what} cannot be `private`, as the host must name it");
        Err(Fault::new(decl.ident(ast).span, message).into())
    }
}

/// Where a module path starts, and the segments below that.
pub(super) fn anchored<'p, 'n>(names: &'p [&'n str]) -> Option<(Anchor<'n>, &'p [&'n str])> {
    let supers = names.iter().take_while(|&&name| name == "super").count();
    Some(match names.split_first()? {
        (&"package", rest) => (Anchor::Package, rest),
        (&"super", _) => (Anchor::Super(supers), &names[supers..]),
        (&package, rest) => (Anchor::Named(package), rest),
    })
}
