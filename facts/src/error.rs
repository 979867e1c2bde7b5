//! Why an input could not be analysed.

use crate::{Edit, Location};

/// A fault that keeps a front end from lowering its input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    /// What is wrong. Where the input has no text, this names the place too.
    pub message: String,
    /// How to mend it.
    pub help: Option<String>,
    /// Where it is wrong.
    pub location: Option<Location>,
    /// Other places that explain it.
    pub notes: Box<[(String, Location)]>,
    /// The name that was probably meant, in place of the one that is written.
    pub meant: Option<Box<Edit>>,
}

impl InputError {
    /// An error about the input as a whole.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            help: None,
            location: None,
            notes: Box::default(),
            meant: None,
        }
    }

    /// The same error, at a place.
    pub fn at(self, location: Location) -> Self {
        Self {
            location: Some(location),
            ..self
        }
    }

    /// The same error, with advice.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }
}
