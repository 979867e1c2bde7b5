//! What is wrong with a module, and how its text is quoted.

use shadelog_facts::{Edit, InputError};

use crate::span::{SourceMap, Span};

/// An [`InputError`] whose places are still spans.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub span: Span,
    /// The text that the parser dropped to go on.
    pub skipped: Option<Span>,
    /// Whether nothing can be made of the module after it.
    pub is_fatal: bool,
    message: String,
    help: Option<String>,
    notes: Vec<(String, Span)>,
    /// A name within `span`, and the one that was probably meant.
    meant: Option<Box<[String; 2]>>,
}

impl Fault {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            skipped: None,
            is_fatal: false,
            message: message.into(),
            help: None,
            notes: Vec::new(),
            meant: None,
        }
    }

    /// Stands for the fault at `span` and for all that follow.
    pub fn too_many(span: Span) -> Self {
        let most = crate::limits::ERRORS;
        let message =
            format!("the module has more than {most} errors, and the others are not shown");
        Self::new(span, message)
    }

    /// `what` ends in its verb, as "blocks are" does.
    pub fn too_deep(span: Span, what: &str, limit: u32) -> Self {
        Self::new(span, format!("{what} nested more than {limit} levels deep")).fatal()
    }

    pub fn fatal(self) -> Self {
        Self {
            is_fatal: true,
            ..self
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    pub fn note(mut self, span: Span, note: impl Into<String>) -> Self {
        self.notes.push((note.into(), span));
        self
    }

    /// Suggests the one of `candidates` that `name` is a misspelling of.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match near_name(name, candidates) {
            Some(near) => self.meaning(name, near),
            None => self,
        }
    }

    /// Suggests `near` for the `name` in its text.
    pub fn meaning(self, name: &str, near: &str) -> Self {
        Self {
            meant: Some(Box::new([name, near].map(str::to_owned))),
            ..self.help(format!("did you mean `{near}`?"))
        }
    }

    pub fn locate(self, sources: &SourceMap) -> InputError {
        let meant = self.meant.and_then(|names| {
            let ([name, text], mut at) = (*names, sources.locate(self.span));
            let start = at.span.start + at.text().find(&name)?;
            at.span = start..start + name.len();
            Some(Box::new(Edit { at, text }))
        });
        InputError {
            meant,
            message: self.message,
            help: self.help,
            location: Some(sources.locate(self.span)),
            notes: self
                .notes
                .into_iter()
                .map(|(note, at)| (note, sources.locate(at)))
                .collect(),
        }
    }
}

/// The one of `candidates` that `name` is a misspelling of.
pub(crate) fn near_name<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Any two letters are one edit apart.
    name.chars().nth(1)?;
    shadelog_facts::nearest(name, candidates)
}

/// `text` on one line, and cut to a length that suits a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    // Nested expressions would otherwise each be read to their end.
    const READ: usize = 1000;
    let start = &text[..text.floor_char_boundary(READ)];
    let mut spaced = start
        .split_whitespace()
        .flat_map(|word| word.chars().chain([' ']));
    let mut short: String = spaced.by_ref().take(LONGEST).collect();
    let is_cut = start.len() < text.len() || spaced.any(|c| c != ' ');
    short.truncate(short.trim_end().len());
    if is_cut {
        short.push('…');
    }
    short
}
