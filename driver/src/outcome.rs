//! How a command ends.

use shadelog_facts::InputError;

use crate::diagnostic::{Diagnostic, INVALID_INPUT, Place, Severity};

/// What every command returns.
pub type Outcome = Result<Status, Failure>;

/// The exit status. The worst of several is their maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Nothing of severity `error` was found.
    Passed = 0,
    /// Something of severity `error` was found.
    Failed = 1,
    /// The usage was wrong, or an input could not be analysed.
    Invalid = 2,
}

impl Status {
    /// The status of a run that reported `diagnostics`.
    pub fn of<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Self {
        let each = diagnostics.into_iter().map(|found| match found.severity {
            Severity::Error if found.rule == INVALID_INPUT => Self::Invalid,
            Severity::Error => Self::Failed,
            Severity::Warning | Severity::Info => Self::Passed,
        });
        each.max().unwrap_or(Self::Passed)
    }
}

/// Why a command, or its work on one input, could not be done.
#[derive(Clone, Debug)]
pub struct Failure(pub Vec<Diagnostic>);

impl Failure {
    /// A failure that belongs to no file.
    pub fn message(message: impl Into<String>) -> Self {
        Diagnostic::invalid(Place::Nowhere, message).into()
    }

    /// A front end's refusal of the input `file`.
    pub fn refusal(file: &str, errors: Vec<InputError>) -> Self {
        let each = |error| Diagnostic::refusal(file, error);
        Self(errors.into_iter().map(each).collect())
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self(diagnostics)
    }
}
