//! What shadelog has to say about a place, before it is given a format.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use shadelog_facts::{
    CompiledFrom, Fix, InputError, Location, Module, Node, Safety, Source, SourceKind, nearest,
};
pub use shadelog_rules::Severity;
use shadelog_rules::{Basis, Lint};
pub use shadelog_source::Extent;

use crate::text::count;

/// The rule of an input that could not be analysed.
pub const INVALID_INPUT: &str = "invalid_input";

/// The rule of what was skipped. It is a lint too, so rules can say the same.
pub const NOT_ANALYSED: &str = "not_analysed";

/// The rule of what is allowed in a rule file, but probably not meant.
pub const SUSPICIOUS_RULE: &str = "suspicious_rule";

/// The rule of a suppression that names no lint. Its level is set like that of a lint.
pub const UNKNOWN_LINT: &str = "unknown_lint";

/// A finding, or a fault in an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The name of its lint, or of one of the rules above.
    pub rule: String,
    /// The lint that it is a finding of, if a rule derived it.
    pub lint: Option<Arc<About>>,
    /// As the levels and suppressions leave it.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// A few words for under the place.
    pub label: Option<String>,
    /// What to do about it.
    pub help: Option<String>,
    /// Ways to mend it, the best first. None is checked until it is applied.
    pub fixes: Vec<Fix>,
    /// Where it points.
    pub place: Place,
    /// The name of the function that it lies in.
    pub function: Option<String>,
    /// How much was skipped, if that is what the driver says with it.
    pub extent: Option<Extent>,
    /// The story, from the finding back to its cause.
    pub notes: Vec<Note>,
    /// How many notes are left out of the very middle of `notes`.
    pub omitted: usize,
    /// The sets of flags under which it arises. Empty if it does under all.
    pub flag_sets: BTreeSet<String>,
}

/// What a lint declares, as far as it matters once its findings are made.
#[derive(Debug, PartialEq, Eq)]
pub struct About {
    /// Its page, in Markdown.
    pub page: String,
    /// Its advice, if that is the same for every finding.
    pub help: Option<String>,
    /// The severity that it has unless another is asked for.
    pub severity: Severity,
    /// Whether what it points at could be taken out.
    pub marks_unnecessary: bool,
    basis: Option<Basis>,
    needs_all_flag_sets: bool,
    skips_libraries: bool,
    pub(crate) vetoes_fixes: bool,
}

impl About {
    /// What `lint` declares.
    pub fn of(lint: Lint) -> Self {
        Self {
            page: lint.doc().to_owned(),
            help: (lint.setting("help").filter(|help| !help.contains('{'))).map(str::to_owned),
            severity: lint.severity(),
            marks_unnecessary: lint.marks_unnecessary(),
            basis: lint.basis(),
            needs_all_flag_sets: lint.needs_all_flag_sets(),
            skips_libraries: lint.skips_libraries(),
            vetoes_fixes: lint.vetoes_fixes(),
        }
    }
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// What happens there.
    pub message: String,
    /// Where.
    pub place: Place,
}

/// What a diagnostic or a note points at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// The run as a whole.
    Nowhere,
    /// A file as a whole, by its name.
    File(String),
    /// A stretch of a file, or of its listing.
    At(Location),
    /// A line of the source that a module was compiled from, and the place in the module.
    Compiled(Box<(CompiledFrom, Place)>),
}

impl Diagnostic {
    /// Says that an input cannot be used.
    pub fn invalid(place: Place, message: impl Into<String>) -> Self {
        Self {
            rule: INVALID_INPUT.to_owned(),
            lint: None,
            severity: Severity::Error,
            message: message.into(),
            label: None,
            help: None,
            fixes: Vec::new(),
            place,
            function: None,
            extent: None,
            notes: Vec::new(),
            omitted: 0,
            flag_sets: BTreeSet::new(),
        }
    }

    /// Says that something was skipped, and why.
    pub fn not_analysed(place: Place, extent: Extent, reason: impl Into<String>) -> Self {
        Self {
            rule: NOT_ANALYSED.to_owned(),
            severity: match extent {
                Extent::File => Severity::Warning,
                Extent::Part => Severity::Info,
            },
            extent: Some(extent),
            ..Self::invalid(place, reason)
        }
    }

    /// A warning about a rule file.
    pub fn suspicious_rule(warning: InputError) -> Self {
        Self {
            rule: SUSPICIOUS_RULE.to_owned(),
            severity: Severity::Warning,
            ..Self::refusal("", warning)
        }
    }

    /// A front end's refusal of the input `file`.
    pub fn refusal(file: &str, error: InputError) -> Self {
        let note = |(message, location)| Note {
            message,
            place: Place::At(location),
        };
        let rename = error.meant.map(|edit| Fix {
            title: format!("write `{}`", edit.text),
            safety: Safety::Unsafe,
            rank: 0,
            edits: vec![*edit],
        });
        Self {
            help: error.help,
            fixes: Vec::from_iter(rename),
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

    /// What its lint says that it rests on.
    pub(crate) fn basis(&self) -> Option<Basis> {
        self.lint.as_ref()?.basis
    }

    /// Whether it says that a compiler would refuse the shader.
    pub(crate) fn is_refusal(&self) -> bool {
        self.severity == Severity::Error
            && (self.rule == INVALID_INPUT
                || matches!(self.basis(), Some(Basis::Validity | Basis::Directive)))
    }

    /// Whether it counts only if it arises under every set of flags.
    pub fn needs_all_flag_sets(&self) -> bool {
        self.lint.as_ref().is_some_and(|it| it.needs_all_flag_sets)
    }

    /// Whether it does not count in text that other modules use too.
    pub fn skips_libraries(&self) -> bool {
        self.lint.as_ref().is_some_and(|it| it.skips_libraries)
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

    /// The places and words of its notes. The one before any that are left out says so.
    pub fn chain(&self) -> impl DoubleEndedIterator<Item = (&Place, Cow<'_, str>)> {
        self.notes.iter().enumerate().map(|(index, note)| {
            let is_before_gap = self.omitted > 0 && index + 1 == self.notes.len().div_ceil(2);
            let words = match is_before_gap {
                true => format!("{} (… {})", note.message, count(self.omitted, "more step")).into(),
                false => note.message.as_str().into(),
            };
            (&note.place, words)
        })
    }

    /// Orders diagnostics by place. Two with the same key say the same thing.
    pub fn key(&self) -> Key<'_> {
        let place = &self.place;
        let (span, entity) = match place.compiled_from() {
            // Inlining, unrolling and several builds make many instructions of one line.
            Some(from) => (Some((from.line, from.column)), None),
            None => (
                place.location().map(|at| (at.span.start, at.span.end)),
                place.entity(),
            ),
        };
        (place.file(), span, entity, &self.rule, &self.message)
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

    /// Where the author of `module`, which is in `file`, wrote `node`.
    pub fn of(file: &str, module: &Module, node: Node) -> Self {
        let own = Self::within(file, module.locate(node));
        match module.compiled_from(node) {
            Some(from) => Self::Compiled(Box::new((from, own))),
            None => own,
        }
    }

    /// The same place by a line that the user can name: in the module's own text, if it has one.
    pub fn nameable(self) -> Self {
        let is_written = |at: &Location| at.source.kind == SourceKind::Written;
        match self {
            Self::Compiled(both) if both.1.location().is_some_and(is_written) => both.1,
            place => place,
        }
    }

    /// Its line, if that is one of the source that a module was compiled from.
    pub fn compiled_from(&self) -> Option<&CompiledFrom> {
        match self {
            Self::Compiled(both) => Some(&both.0),
            _ => None,
        }
    }

    /// The same place in the file that was analysed.
    pub fn in_module(&self) -> &Self {
        match self {
            Self::Compiled(both) => &both.1,
            _ => self,
        }
    }

    /// What to show for it: the instruction, where the text of its source is not at hand.
    pub fn shown(&self) -> &Self {
        self.location().map_or(self.in_module(), |_| self)
    }

    /// The name of its file.
    pub fn file(&self) -> Option<&str> {
        match self {
            Self::Nowhere => None,
            Self::File(name) => Some(name),
            Self::At(location) => Some(&location.source.name),
            Self::Compiled(both) => Some(&both.0.file),
        }
    }

    /// Its stretch of text.
    pub fn location(&self) -> Option<&Location> {
        match self {
            Self::At(location) => Some(location),
            Self::Compiled(both) => both.0.text.as_ref(),
            Self::Nowhere | Self::File(_) => None,
        }
    }

    /// The item of naga IR, the SPIR-V id or the linked symbol that is meant.
    pub fn entity(&self) -> Option<&str> {
        self.in_module().location()?.entity.as_deref()
    }
}
