//! What was passed over, and why.

use shadelog_facts::Location;

/// Text that is not analysed, through no fault of its author.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    /// What stands in the way, as the author typed it.
    pub place: Location,
    /// A sentence that says what is not analysed, and why.
    pub reason: String,
    /// How to have it analysed.
    pub help: Option<String>,
    /// How much is lost.
    pub extent: Extent,
}

/// How much is not analysed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// A whole shader file, or all that a run was given.
    File,
    /// Anything less, such as a string or a part of a shader.
    Part,
}

impl Skipped {
    /// Says that the `extent` around `place` is not analysed.
    pub fn new(extent: Extent, place: Location, reason: impl Into<String>) -> Self {
        Self {
            place,
            reason: reason.into(),
            help: None,
            extent,
        }
    }

    /// The same, with advice.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }
}
