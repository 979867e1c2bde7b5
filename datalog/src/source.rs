//! Rule files, places in them, and what is said about those places.

use bytemuck::{Pod, Zeroable};

/// The text of one rule file.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// What messages call the file.
    pub name: &'a str,
    /// Its contents.
    pub text: &'a str,
    /// Which names it sees.
    pub layer: Layer,
}

/// Who wrote a file. This decides which declarations its names can refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::NoUninit, bytemuck::CheckedBitPattern)]
#[repr(u32)]
pub enum Layer {
    /// Sees every built-in file.
    BuiltIn,
    /// Sees every user's file, and what built-in files mark `@[public]`.
    User,
    /// One rule body rather than a file. Sees everything.
    Query,
}

impl<'a> Source<'a> {
    /// A rule body, whose answers become the relation [`Program::query`](crate::Program::query).
    pub fn query(text: &'a str) -> Self {
        Self {
            name: "<query>",
            text,
            layer: Layer::Query,
        }
    }

    /// The line and the column, in characters, of a byte offset. Both count from 1.
    pub fn position(&self, offset: u32) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset as usize)];
        let line = before.bytes().filter(|&byte| byte == b'\n').count();
        let last = before.rsplit('\n').next().unwrap_or_default();
        (
            line + 1,
            last.trim_start_matches('\u{feff}').chars().count() + 1,
        )
    }
}

/// A range of bytes in one of a program's sources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    /// The source's position among those that were compiled.
    pub file: u32,
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// The bytes that this covers.
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn to(self, last: Span) -> Span {
        Span {
            end: last.end,
            ..self
        }
    }
}

/// A mistake in a rule file, or the reason that a rule was stopped.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error("{message}")]
pub struct Diagnostic {
    /// Where it is.
    pub span: Span,
    /// Whether the program can still run.
    pub level: Level,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Other places that take part, each with its part.
    pub related: Vec<(Span, String)>,
}

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// The program cannot run.
    Error,
    /// The program runs, though probably not as it was meant to.
    Warning,
}

impl Diagnostic {
    /// An error at `span`.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            level: Level::Error,
            message: message.into(),
            help: None,
            related: Vec::new(),
        }
    }

    /// A warning at `span`.
    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self {
            level: Level::Warning,
            ..Self::error(span, message)
        }
    }

    /// Adds what to do about it.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    /// Suggests the candidate that `name` is a misspelling of, if there is one.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match crate::nearest(name, candidates) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    /// Adds another place that takes part.
    pub fn related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push((span, message.into()));
        self
    }

    /// Refuses a feature of Soufflé's language that the dialect leaves out.
    pub(crate) fn unsupported(span: Span, feature: &str) -> Self {
        Self::error(span, format!("this dialect has no {feature}"))
    }
}
