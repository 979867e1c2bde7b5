//! What an analysis gives. These types are a promise, so they are apart from the driver's.

use std::fmt;

use shadelog_driver::analysis::Run;
use shadelog_driver::diagnostic as inner;
use shadelog_driver::report::{Colour, Format, summary};
use shadelog_driver::text::Lines;
use shadelog_driver::workers::Serial;

/// The result of an analysis. `Display` and `Debug` both give what the command would print, without
/// colour, so `unwrap` and `?` show it well.
#[must_use = "a report may hold errors: look at it, or call `into_result`"]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
    /// `None` if the run could not start.
    summary: Option<String>,
}

/// A finding, or a fault in an input. `Display` gives it as the command would.
#[derive(Clone)]
pub struct Diagnostic {
    inner: inner::Diagnostic,
    message: String,
    place: Place,
    notes: Vec<Note>,
}

/// One step of the chain that causes a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// What happens there.
    pub message: String,
    /// Where.
    pub place: Place,
}

/// What a diagnostic or a note points at. Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The path as it was given. `None` for a fault of the run as a whole.
    pub file: Option<String>,
    /// The line and the column where it starts. `None` for a file as a whole, and for naga IR and
    /// binary SPIR-V.
    pub start: Option<(usize, usize)>,
    /// The line and the column just past its end.
    pub end: Option<(usize, usize)>,
    /// An item of naga IR (`types[3]`) or a SPIR-V id (`%12`).
    pub entity: Option<String>,
}

/// How much a diagnostic matters, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing.
    Info,
    /// Probably a mistake.
    Warning,
    /// Makes the run fail.
    Error,
}

impl Report {
    /// What was said before the `run`, and then in it.
    pub(crate) fn new(before: Vec<inner::Diagnostic>, run: Option<Run>) -> Self {
        let summary = run.as_ref().map(summary);
        let all = (before.into_iter()).chain(run.into_iter().flat_map(|run| run.diagnostics));
        let mut lines = Lines::default();
        Self {
            diagnostics: all.map(|one| Diagnostic::new(one, &mut lines)).collect(),
            summary,
        }
    }

    /// Any warnings about rule files, and then all else in order of file and place.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether there is no error, so that the command would exit with 0.
    pub fn passed(&self) -> bool {
        (self.diagnostics.iter()).all(|one| one.severity() < Severity::Error)
    }

    /// The report, as an error unless it has [`passed`](Self::passed).
    ///
    /// # Errors
    ///
    /// Fails on a diagnostic of severity `error`, which an input that cannot be analysed is too.
    pub fn into_result(self) -> Result<Self, Self> {
        if self.passed() { Ok(self) } else { Err(self) }
    }
}

impl Diagnostic {
    fn new(inner: inner::Diagnostic, lines: &mut Lines) -> Self {
        let note = |(place, words): (_, std::borrow::Cow<str>)| Note {
            message: words.into_owned(),
            place: Place::new(place, lines),
        };
        Self {
            notes: inner.chain().map(note).collect(),
            place: Place::new(&inner.place, lines),
            message: inner.headline().into_owned(),
            inner,
        }
    }

    /// The name of its lint, or `invalid_input`, `unknown_lint` or `suspicious_rule`.
    pub fn rule(&self) -> &str {
        &self.inner.rule
    }

    /// Its severity, after the levels that were asked for.
    pub fn severity(&self) -> Severity {
        match self.inner.severity {
            inner::Severity::Info => Severity::Info,
            inner::Severity::Warning => Severity::Warning,
            inner::Severity::Error => Severity::Error,
        }
    }

    /// What is wrong. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.inner.help.as_deref()
    }

    /// Where it points.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The chain from the finding back to its cause.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}

impl Place {
    fn new(place: &inner::Place, lines: &mut Lines) -> Self {
        let range = lines.range(place);
        Self {
            file: place.file().map(str::to_owned),
            start: range.as_ref().map(|it| (it.start.line, it.start.column)),
            end: range.map(|it| (it.end.line, it.end.column)),
            entity: place.entity().map(str::to_owned),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = draw(&self.diagnostics)? + self.summary.as_deref().unwrap_or_default();
        f.write_str(text.trim_end())
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "shadelog reports:\n{self}")
    }
}

impl std::error::Error for Report {}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(draw(std::slice::from_ref(self))?.trim_end())
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Diagnostic")
            .field("rule", &self.rule())
            .field("severity", &self.severity())
            .field("message", &self.message)
            .field("place", &self.place)
            .finish_non_exhaustive()
    }
}

fn draw(diagnostics: &[Diagnostic]) -> Result<String, fmt::Error> {
    let (mut bytes, inner) = (Vec::new(), diagnostics.iter().map(|one| &one.inner));
    let written = Format::Human.write(&mut bytes, inner, Colour::Off, &Serial);
    written.map_err(|_| fmt::Error)?;
    String::from_utf8(bytes).map_err(|_| fmt::Error)
}
