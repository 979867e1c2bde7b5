//! Which declaration a name refers to.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::Scope;
use super::types::PRIMITIVES;
use crate::syntax::NEGATION;
use crate::syntax::ast::Name;
use crate::{Diagnostic, Layer, Span, limits};

/// The declarations of one kind, such as relations or types.
pub struct Names<'s> {
    what: &'static str,
    layers: Rc<[Layer]>,
    declared: FxHashMap<Cow<'s, str>, Vec<Declared>>,
    /// Names that are not reported as unknown, since their declarations are in error.
    damaged: Rc<FxHashSet<&'s str>>,
    /// The same for all whose names start so.
    damaged_instances: Vec<String>,
}

struct Declared {
    id: u32,
    span: Span,
    public: bool,
}

/// How a file sees a declaration. The nearest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Distance {
    SameFile,
    SameLayer,
    Public,
    Private,
}

impl<'s> Names<'s> {
    pub fn new(what: &'static str, layers: Vec<Layer>, damaged: FxHashSet<&'s str>) -> Self {
        Self {
            what,
            layers: layers.into(),
            declared: FxHashMap::default(),
            damaged: damaged.into(),
            damaged_instances: Vec::new(),
        }
    }

    /// An empty table for another kind of declaration in the same files.
    pub fn sibling(&self, what: &'static str) -> Self {
        Self {
            what,
            layers: Rc::clone(&self.layers),
            declared: FxHashMap::default(),
            damaged: Rc::clone(&self.damaged),
            damaged_instances: Vec::new(),
        }
    }

    /// Whether `name` was free in its file.
    pub fn declare(
        &mut self,
        (name, span): (Cow<'s, str>, Span),
        id: u32,
        public: bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> bool {
        let namesakes = self.declared.entry(name.clone()).or_default();
        if let Some(first) = namesakes.iter().find(|other| other.span.file == span.file) {
            let message = format!("the {} `{name}` is declared twice", self.what);
            diagnostics
                .push(Diagnostic::error(span, message).related(first.span, "first declared here"));
            return false;
        }
        namesakes.push(Declared { id, span, public });
        true
    }

    /// Enters a declaration of the program that is being extended.
    pub fn inherit(&mut self, name: &'s str, span: Span, id: u32, public: bool) {
        let namesakes = self.declared.entry(name.into()).or_default();
        namesakes.push(Declared { id, span, public });
    }

    /// Notes that the declaration of `name` is in error.
    pub fn damage(&mut self, name: &'s str) {
        Rc::make_mut(&mut self.damaged).insert(name);
    }

    /// Notes that the instance with this prefix lacks declarations, because of an error.
    pub fn damage_instance(&mut self, prefix: &str) {
        if self.damaged_instances.len() < limits::DIAGNOSTICS {
            self.damaged_instances.push(prefix.into());
        }
    }

    fn is_damaged(&self, text: &str, scope: &Scope) -> bool {
        let within = |name: &str| self.damaged_instances.iter().any(|it| name.starts_with(it));
        self.damaged.contains(text)
            || text
                .rsplit_once('.')
                .is_some_and(|(_, last)| self.damaged.contains(last))
            || within(text)
            || scope.expansions(text).any(|name| within(&name))
    }

    /// The declaration in the nearest instance around `scope` that has one, else among the files.
    pub fn resolve(
        &self,
        name: Name,
        scope: &Scope,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<u32> {
        let Name { text, span } = name;
        let member = |whole: String| {
            let (namesakes, root) = (self.declared.get(&*whole)?, scope.root?);
            namesakes.iter().find(|it| it.span.file == root.span.file)
        };
        if let Some(member) = scope.expansions(text).find_map(member) {
            return Some(member.id);
        }
        let namesakes = self.declared.get(text).map_or(&[][..], Vec::as_slice);
        let distance = |declared: &Declared| self.distance(span.file, declared);
        let Some(nearest) = namesakes.iter().filter_map(distance).min() else {
            if diagnostics.len() < limits::DIAGNOSTICS && !self.is_damaged(text, scope) {
                diagnostics.push(self.unknown(name, scope, namesakes));
            }
            return None;
        };
        let mut candidates = namesakes
            .iter()
            .filter(|declared| distance(declared) == Some(nearest));
        let first = candidates.next()?;
        let Some(second) = candidates.next() else {
            return Some(first.id);
        };
        let message = format!("several files declare a {} `{text}`", self.what);
        let error = Diagnostic::error(span, message).help("rename one of them");
        diagnostics.push(
            error
                .related(first.span, "declared here")
                .related(second.span, "and here"),
        );
        None
    }

    fn distance(&self, file: u32, declared: &Declared) -> Option<Distance> {
        use Layer::*;
        match (
            self.layers[file as usize],
            self.layers[declared.span.file as usize],
        ) {
            _ if file == declared.span.file => Some(Distance::SameFile),
            (BuiltIn, BuiltIn) | (User | Query, User) => Some(Distance::SameLayer),
            (User | Query, BuiltIn) if declared.public => Some(Distance::Public),
            (Query, BuiltIn) => Some(Distance::Private),
            _ => None,
        }
    }

    fn unknown(
        &self,
        Name { text, span }: Name,
        scope: &Scope,
        namesakes: &[Declared],
    ) -> Diagnostic {
        let what = self.what;
        if !namesakes.is_empty() && self.layers[span.file as usize] == Layer::User {
            let message = format!("the {what} `{text}` is private to the built-in rules");
            return Diagnostic::error(span, message)
                .help("declare one of your own to use this name");
        }
        let sees = |all: &[Declared]| {
            all.iter()
                .any(|one| self.distance(span.file, one).is_some())
        };
        let visible = self
            .declared
            .iter()
            .filter(|(_, all)| sees(all))
            .map(|(name, _)| name.strip_prefix(&scope.prefix).unwrap_or(name));
        let primitives = PRIMITIVES.map(|(name, _)| name);
        let primitives = primitives.into_iter().filter(|_| what == "type");
        let error = Diagnostic::error(span, format!("unknown {what} `{text}`"));
        match text {
            "not" => error.help(NEGATION),
            _ => error.suggest(text, visible.chain(primitives)),
        }
    }
}
