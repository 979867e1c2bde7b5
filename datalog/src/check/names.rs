//! Which declaration a name refers to.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::ast::Name;
use crate::{Diagnostic, Layer, Span, limits};

/// The declared relations, or the declared types.
pub struct Names<'s> {
    what: &'static str,
    layers: Vec<Layer>,
    declared: FxHashMap<&'s str, Vec<Declared>>,
    /// Names that are not reported as unknown, since their declarations are in error.
    damaged: FxHashSet<&'s str>,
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
            layers,
            declared: FxHashMap::default(),
            damaged,
        }
    }

    /// Whether `name` was free in its file.
    pub fn declare(
        &mut self,
        name: Name<'s>,
        id: u32,
        public: bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> bool {
        let namesakes = self.declared.entry(name.text).or_default();
        if let Some(first) = namesakes
            .iter()
            .find(|other| other.span.file == name.span.file)
        {
            let message = format!("the {} `{}` is declared twice", self.what, name.text);
            diagnostics.push(
                Diagnostic::error(name.span, message).related(first.span, "first declared here"),
            );
            return false;
        }
        namesakes.push(Declared {
            id,
            span: name.span,
            public,
        });
        true
    }

    /// Enters a declaration of the program that is being extended.
    pub fn inherit(&mut self, name: &'s str, span: Span, id: u32, public: bool) {
        let namesakes = self.declared.entry(name).or_default();
        namesakes.push(Declared { id, span, public });
    }

    /// Notes that the declaration of `name` is in error.
    pub fn damage(&mut self, name: &'s str) {
        self.damaged.insert(name);
    }

    pub fn resolve(&self, name: Name, diagnostics: &mut Vec<Diagnostic>) -> Option<u32> {
        let Name { text, span } = name;
        let namesakes = self.declared.get(text).map_or(&[][..], Vec::as_slice);
        let distance = |declared: &Declared| self.distance(span.file, declared);
        let Some(nearest) = namesakes.iter().filter_map(distance).min() else {
            if !self.damaged.contains(text) && diagnostics.len() < limits::DIAGNOSTICS {
                diagnostics.push(self.unknown(name, namesakes));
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

    fn unknown(&self, Name { text, span }: Name, namesakes: &[Declared]) -> Diagnostic {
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
            .map(|(&name, _)| name);
        let primitives = ["number", "symbol"].into_iter().filter(|_| what == "type");
        Diagnostic::error(span, format!("unknown {what} `{text}`"))
            .suggest(text, visible.chain(primitives))
    }
}
