//! The text that findings point into. IR has none, so a listing is written when the first is shown.

mod names;
mod writer;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use shadelog_facts::{Facts, Location, Node, Origin, Source, TooLarge};

use crate::Ir;
use crate::handles::Held;
use crate::index::{Index, Path};
use crate::lower::Typing;

/// The way from a module's nodes to its listing.
pub(crate) struct Listed {
    name: String,
    ir: Arc<Ir>,
    extras: FxHashMap<Node, Extra>,
    typing: Typing,
    listing: OnceLock<(Arc<Source>, Vec<Option<Line>>)>,
}

/// A node that the index does not have.
pub(crate) enum Extra {
    /// Something that the module does not hold, with words for it.
    Unlisted(String),
    /// Another node over again, but with a function for its entity.
    InFunction(Node, Held),
}

/// Where a node is listed.
#[derive(Clone)]
struct Line {
    span: Range<usize>,
    entity: Entity,
    /// What messages call the node, if not by its entity.
    label: Option<Box<str>>,
}

#[derive(Clone, Copy)]
enum Entity {
    Item(Path),
    /// A field of the module.
    Field(&'static str),
}

impl Listed {
    pub(crate) fn new(
        name: &str,
        ir: Arc<Ir>,
        extras: FxHashMap<Node, Extra>,
        typing: Typing,
    ) -> Self {
        Self {
            name: name.to_owned(),
            ir,
            extras,
            typing,
            listing: OnceLock::new(),
        }
    }

    fn line(&self, node: Node) -> Option<(&Arc<Source>, &Line)> {
        let (source, lines) = self.listing.get_or_init(|| {
            let (text, lines) = writer::list(&Index::of(&self.ir));
            (Source::listing(&self.name, text), lines)
        });
        Some((source, lines.get(node.0 as usize)?.as_ref()?))
    }
}

impl Origin for Listed {
    fn locate(&self, node: Node) -> Option<Location> {
        if let Some(&Extra::InFunction(node, function)) = self.extras.get(&node) {
            return Some(Location {
                entity: Some(function.to_string()),
                ..self.locate(node)?
            });
        }
        let (source, line) = self.line(node)?;
        Some(Location {
            source: Arc::clone(source),
            span: line.span.clone(),
            entity: Some(line.entity.name()),
        })
    }

    fn model(&self, facts: &mut Facts) -> Result<(), TooLarge> {
        self.typing.model(&Index::of(&self.ir), facts)
    }

    fn describe(&self, node: Node) -> Option<String> {
        match self.extras.get(&node) {
            Some(Extra::Unlisted(words)) => Some(names::text(words)),
            Some(&Extra::InFunction(node, _)) => self.describe(node),
            None => self.line(node).map(|(_, line)| {
                line.label
                    .as_deref()
                    .map_or_else(|| line.entity.name(), str::to_owned)
            }),
        }
    }
}

impl Entity {
    fn name(self) -> String {
        match self {
            Self::Item(path) => path.to_string(),
            Self::Field(field) => field.to_owned(),
        }
    }
}
