//! What shadelog has to say about a place, before it is given a format.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use shadelog_facts::{InputError, Location, Source, nearest};
pub use shadelog_rules::Severity;

/// The rule of an input that could not be analysed.
pub const INVALID_INPUT: &str = "invalid_input";

/// A finding, or a fault in an input.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: String,
    pub severity: Severity,
    pub message: String,
    /// A few words for under the place.
    pub label: Option<String>,
    pub help: Option<String>,
    pub place: Place,
    /// The story, from the finding back to its cause.
    pub notes: Vec<Note>,
    /// How many notes are left out of the very middle of `notes`.
    pub omitted: usize,
    /// The sets of flags under which it arises. Empty if it does under all.
    pub flag_sets: BTreeSet<String>,
}

/// A diagnostic's file, bytes, entity, rule and message.
pub type Key<'a> = (
    Option<&'a str>,
    Option<(usize, usize)>,
    Option<&'a str>,
    &'a str,
    &'a str,
);

/// One step of a diagnostic's story.
#[derive(Clone, Debug)]
pub struct Note {
    pub message: String,
    pub place: Place,
}

/// What a diagnostic or a note points at.
#[derive(Clone, Debug)]
pub enum Place {
    /// The run as a whole.
    Nowhere,
    /// A file as a whole, by its name.
    File(String),
    /// A stretch of a file, or of its listing.
    At(Location),
}

impl Diagnostic {
    /// Says that an input cannot be used.
    pub fn invalid(place: Place, message: impl Into<String>) -> Self {
        Self {
            rule: INVALID_INPUT.to_owned(),
            severity: Severity::Error,
            message: message.into(),
            label: None,
            help: None,
            place,
            notes: Vec::new(),
            omitted: 0,
            flag_sets: BTreeSet::new(),
        }
    }

    /// A front end's refusal of the input `file`.
    pub fn refusal(file: &str, error: InputError) -> Self {
        let note = |(message, location)| Note {
            message,
            place: Place::At(location),
        };
        Self {
            help: error.help,
            notes: error.notes.into_iter().map(note).collect(),
            ..Self::invalid(Place::within(file, error.location), error.message)
        }
    }

    /// The same diagnostic, with advice.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    /// The same diagnostic, whose advice is the candidate that `name` misspells, if there is one.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, candidates) {
            Some(near) => self.with_help(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    /// The message, with the sets of flags that it depends on.
    pub fn headline(&self) -> Cow<'_, str> {
        let names: Vec<_> = self.flag_sets.iter().map(String::as_str).collect();
        let (message, list) = (&self.message, names.join("`, `"));
        match names.len() {
            0 => message.into(),
            1 => format!("{message} (with the flag set `{list}`)").into(),
            _ => format!("{message} (with the flag sets `{list}`)").into(),
        }
    }

    /// The headline, for a format that has no other place for the advice.
    pub fn headline_and_help(&self) -> String {
        match &self.help {
            Some(help) => format!("{}\nhelp: {help}", self.headline()),
            None => self.headline().into_owned(),
        }
    }

    /// Orders diagnostics by place. Two with the same key say the same thing.
    pub fn key(&self) -> Key<'_> {
        let span = self.place.location().map(|at| (at.span.start, at.span.end));
        let place = &self.place;
        (
            place.file(),
            span,
            place.entity(),
            &self.rule,
            &self.message,
        )
    }
}

impl Place {
    /// The bytes `span` of a text.
    pub fn span(source: &Arc<Source>, span: Range<usize>) -> Self {
        let text = &source.text;
        Self::At(Location {
            source: Arc::clone(source),
            span: text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end),
            entity: None,
        })
    }

    /// `location` if it is known, or else the whole of `file`.
    pub fn within(file: &str, location: Option<Location>) -> Self {
        location.map_or_else(|| Self::File(file.to_owned()), Self::At)
    }

    pub fn file(&self) -> Option<&str> {
        match self {
            Self::Nowhere => None,
            Self::File(name) => Some(name),
            Self::At(location) => Some(&location.source.name),
        }
    }

    pub fn location(&self) -> Option<&Location> {
        match self {
            Self::At(location) => Some(location),
            Self::Nowhere | Self::File(_) => None,
        }
    }

    pub fn entity(&self) -> Option<&str> {
        self.location()?.entity.as_deref()
    }
}
