//! Where an item stands: at the top of a file, or in an instance of a component.

use std::borrow::Cow;
use std::rc::Rc;

use crate::Span;
use crate::syntax::ast::{Item, Name};

/// An item, once for each instance that has it.
pub struct Placed<'a, 's> {
    pub item: &'a Item<'s>,
    pub scope: Rc<Scope<'s>>,
}

#[derive(Clone, Default)]
pub struct Scope<'s> {
    /// The instances around it, as in `outer.inner.`.
    pub prefix: String,
    pub root: Option<Root>,
    /// Each parameter of the component, with its argument.
    pub arguments: Vec<(&'s str, Name<'s>)>,
    /// The relations for which a component that inherits from this one has rules of its own.
    pub overridden: Vec<&'s str>,
}

/// The outermost `.init`. All that the instance declares belongs to its file.
#[derive(Clone, Copy)]
pub struct Root {
    pub span: Span,
    pub public: bool,
}

impl<'s> Scope<'s> {
    /// The argument that `name` stands for, or else itself.
    pub fn bind(&self, name: Name<'s>) -> Name<'s> {
        let bound = self
            .arguments
            .iter()
            .find(|(parameter, _)| *parameter == name.text);
        bound.map_or(name, |&(_, argument)| argument)
    }

    /// The whole name and the place of what is declared here as `name`.
    pub fn qualify(&self, name: Name<'s>) -> (Cow<'s, str>, Span) {
        let Some(root) = self.root else {
            return (name.text.into(), name.span);
        };
        let span = if root.span.file == name.span.file {
            name.span
        } else {
            root.span
        };
        ([&self.prefix, name.text].concat().into(), span)
    }

    /// What `name` may be short for, from the innermost instance outward.
    pub fn expansions(&self, name: &str) -> impl Iterator<Item = String> {
        let ends = self.prefix.rmatch_indices('.');
        ends.map(move |(dot, _)| [&self.prefix[..=dot], name].concat())
    }

    /// Whether a declaration that is `marked` so is public. In an instance, the `.init` decides.
    pub fn is_public(&self, marked: bool) -> bool {
        self.root.map_or(marked, |root| root.public)
    }

    pub fn overrides(&self, relation: &str) -> bool {
        let first = relation.split('.').next();
        first.is_some_and(|first| self.overridden.contains(&first))
    }
}
