//! Replaces each `.init` by the items of its component and of that one's bases.

use std::rc::Rc;

use super::names::Names;
use super::scope::{Placed, Root, Scope};
use super::{Checker, counted};
use crate::syntax::ast::{Component, Instance, Item, Name, Signature};
use crate::{Diagnostic, limits};

/// What an instance, or a step of the search for a component, costs in bytes of text.
const OVERHEAD: usize = 64;

/// A component, among those that it is declared in or declares.
struct Entry<'a, 's> {
    component: &'a Component<'s>,
    parent: Option<usize>,
    children: Vec<usize>,
}

struct Expansion<'c, 'a, 's> {
    checker: &'c mut Checker<'s>,
    entries: Vec<Entry<'a, 's>>,
    /// The components at the top of a file.
    components: Names<'s>,
    instances: Names<'s>,
    placed: Vec<Placed<'a, 's>>,
    /// The text that instances may still come to. `None` once a limit has been reported.
    budget: Option<usize>,
}

impl<'s> Checker<'s> {
    /// Every item of `files` that is in effect. `library` may offer more components.
    pub(super) fn place<'a>(
        &mut self,
        library: &'a [Vec<Item<'s>>],
        files: &'a [Vec<Item<'s>>],
    ) -> Vec<Placed<'a, 's>> {
        let mut expansion = Expansion {
            components: self.relations.sibling("component"),
            instances: self.relations.sibling("instance"),
            checker: self,
            entries: Vec::new(),
            placed: Vec::new(),
            budget: Some(limits::SOURCE_BYTES),
        };
        for item in library.iter().chain(files).flatten() {
            if let Item::Component(component) = item {
                expansion.declare(component);
            }
        }
        let top = Rc::default();
        for item in files.iter().flatten() {
            expansion.item(item, None, &top, 0);
        }
        expansion.placed
    }
}

impl<'a, 's> Expansion<'_, 'a, 's> {
    fn declare(&mut self, component: &'a Component<'s>) {
        let Component {
            span, signature, ..
        } = component;
        let public = self.checker.preamble(span.file, span.start).has("public");
        self.checker.components.push(*span);
        let id = self.enter(component, None) as u32;
        let name = Scope::default().qualify(signature.name);
        self.components
            .declare(name, id, public, &mut self.checker.diagnostics);
    }

    fn enter(&mut self, component: &'a Component<'s>, parent: Option<usize>) -> usize {
        let id = self.entries.len();
        self.entries.push(Entry {
            component,
            parent,
            children: Vec::new(),
        });
        let mut names = self.components.sibling("component");
        for item in &component.body {
            if let Item::Component(inner) = item {
                let child = self.enter(inner, Some(id));
                self.entries[id].children.push(child);
                let name = Scope::default().qualify(inner.signature.name);
                names.declare(name, 0, false, &mut self.checker.diagnostics);
            }
        }
        id
    }

    /// Places an item that is written `within` a component, or at the top of a file.
    fn item(
        &mut self,
        item: &'a Item<'s>,
        within: Option<usize>,
        scope: &Rc<Scope<'s>>,
        depth: usize,
    ) {
        match item {
            Item::Instance(instance) => self.instantiate(instance, within, scope, depth),
            Item::Override(name) if within.is_none() => self
                .checker
                .error(name.span, "only a component can override a relation"),
            Item::Component(_) | Item::Override(_) => {}
            _ => self.placed.push(Placed {
                item,
                scope: Rc::clone(scope),
            }),
        }
    }

    fn instantiate(
        &mut self,
        instance: &Instance<'s>,
        within: Option<usize>,
        outer: &Scope<'s>,
        depth: usize,
    ) {
        let Instance { start, name, of } = instance;
        let public = self.checker.preamble(name.span.file, *start).has("public");
        if !self.instances.declare(
            outer.qualify(*name),
            0,
            false,
            &mut self.checker.diagnostics,
        ) {
            return;
        }
        let scope = Scope {
            prefix: format!("{}{}.", outer.prefix, name.text),
            root: outer.root.or(Some(Root {
                span: name.span,
                public,
            })),
            overridden: Vec::new(),
            arguments: outer.arguments.clone(),
        };
        self.include(of, within, scope, depth);
    }

    /// Places the contents of the component that `used` names in `scope`, which still has the
    /// arguments of the component that names it.
    fn include(
        &mut self,
        used: &Signature<'s>,
        within: Option<usize>,
        mut scope: Scope<'s>,
        depth: usize,
    ) {
        let Some(id) = self.component(used, within, &scope) else {
            return self.checker.damage_instance(&scope.prefix);
        };
        let Entry {
            component, parent, ..
        } = self.entries[id];
        let names = scope.prefix.len() * (1 + component.body.len());
        self.spend(
            component.span.range().len() + names + scope.overridden.len(),
            used.name,
        );
        if depth == limits::COMPONENT_NESTING && self.budget.take().is_some() {
            let message = format!("components use one another more than {depth} deep");
            let error = Diagnostic::error(used.name.span, message);
            self.checker
                .report(error.help("none may inherit from itself or hold an instance of itself"));
        }
        if self.budget.is_none() {
            return self.checker.damage_instance("");
        }
        let parameters = component.signature.parameters.iter().map(|it| it.text);
        scope.arguments = parameters
            .zip(used.parameters.iter().map(|&it| scope.bind(it)))
            .collect();

        let overrides = component.body.iter().filter_map(|item| match item {
            Item::Override(name) => Some(*name),
            _ => None,
        });
        let inherited = self.placed.len();
        for base in &component.bases {
            let mut scope = scope.clone();
            scope
                .overridden
                .extend(overrides.clone().map(|name| name.text));
            self.include(base, parent, scope, depth + 1);
        }
        // Soufflé cannot check a base that is a parameter, and so lets any relation of it be overridden.
        let lenient = component
            .bases
            .iter()
            .any(|base| scope.bind(base.name).span != base.name.span);
        overrides.for_each(|name| self.check_override(name, inherited, &scope, lenient));

        let scope = Rc::new(scope);
        for item in &component.body {
            self.item(item, Some(id), &scope, depth + 1);
        }
    }

    /// Checks `name` against the items from `inherited` on.
    fn check_override(&mut self, name: Name, inherited: usize, scope: &Scope, lenient: bool) {
        self.spend(self.placed.len() - inherited, name);
        if self.budget.is_none() {
            return;
        }
        let own = self.placed[inherited..]
            .iter()
            .filter(|it| it.scope.prefix == scope.prefix);
        let mut declarations = own.filter_map(|placed| match placed.item {
            Item::Relation(it) => Some((it, it.names.iter().find(|it| it.text == name.text)?)),
            _ => None,
        });
        let error = |what| Diagnostic::error(name.span, format!("`{}` is {what}", name.text));
        match declarations.next() {
            None => {
                let message = format!("no base of this component declares `{}`", name.text);
                self.checker.report(Diagnostic::warning(name.span, message))
            }
            Some((declaration, declared))
                if !lenient && declaration.qualifier("overridable").is_none() =>
            {
                self.checker
                    .report(error("not `overridable`").related(declared.span, "declared here"))
            }
            Some(_) => {}
        }
    }

    fn spend(&mut self, bytes: usize, at: Name) {
        let Some(budget) = self.budget else { return };
        self.budget = budget.checked_sub(bytes + OVERHEAD);
        if self.budget.is_none() {
            let mebibytes = limits::SOURCE_BYTES >> 20;
            self.checker.error(
                at.span,
                format!("instances may come to {mebibytes} MiB of rules in all"),
            );
        }
    }

    /// The component that `used` names, if there is one and it has as many parameters.
    fn component(
        &mut self,
        used: &Signature<'s>,
        within: Option<usize>,
        scope: &Scope<'s>,
    ) -> Option<usize> {
        let mut mistakes = Vec::new();
        let found = self.find(scope.bind(used.name), within, scope, 0, &mut mistakes);
        mistakes
            .into_iter()
            .for_each(|mistake| self.checker.report(mistake));
        let Signature { name, parameters } = &self.entries[found?].component.signature;
        if parameters.len() == used.parameters.len() {
            return found;
        }
        let (expected, given) = (
            counted(parameters.len(), "parameter"),
            used.parameters.len(),
        );
        let error = Diagnostic::error(
            used.name.span,
            format!("`{}` has {expected}, not {given}", name.text),
        );
        self.checker
            .report(error.related(name.span, "declared here"));
        None
    }

    /// Looks in each component around the name and in its bases, then at the tops of the files.
    fn find(
        &mut self,
        name: Name<'s>,
        mut within: Option<usize>,
        scope: &Scope<'s>,
        depth: usize,
        mistakes: &mut Vec<Diagnostic>,
    ) -> Option<usize> {
        while let Some(around) = within {
            if let Some(found) = self.member(name, around, scope, depth) {
                return Some(found);
            }
            within = self.entries[around].parent;
        }
        let found = self.components.resolve(name, &Scope::default(), mistakes);
        found.map(|id| id as usize)
    }

    fn member(
        &mut self,
        name: Name<'s>,
        of: usize,
        scope: &Scope<'s>,
        depth: usize,
    ) -> Option<usize> {
        self.spend(self.entries[of].children.len(), name);
        self.budget.filter(|_| depth < limits::COMPONENT_NESTING)?;
        let Entry {
            component,
            parent,
            ref children,
        } = self.entries[of];
        let is_it = |&child: &usize| self.entries[child].component.signature.name.text == name.text;
        let own = children.iter().copied().find(is_it);
        own.or_else(|| {
            component.bases.iter().find_map(|base| {
                let base = self.find(
                    scope.bind(base.name),
                    parent,
                    scope,
                    depth + 1,
                    &mut Vec::new(),
                )?;
                self.member(name, base, scope, depth + 1)
            })
        })
    }
}
