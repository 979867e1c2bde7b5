//! The streams, the environment and the memory of this process.

use std::io::{self, IsTerminal, Read, Write};

use crate::Stream;

impl Stream {
    /// The stream, for the caller alone.
    pub fn writer(self) -> Box<dyn Write> {
        match self {
            Self::Output => Box::new(io::stdout().lock()),
            Self::Error => Box::new(io::stderr().lock()),
        }
    }

    /// Whether it goes to a terminal.
    pub fn is_terminal(self) -> bool {
        match self {
            Self::Output => io::stdout().is_terminal(),
            Self::Error => io::stderr().is_terminal(),
        }
    }
}

/// Standard input.
pub fn stdin() -> impl Read + Send {
    io::stdin()
}

/// The value of an environment variable.
pub fn variable(name: &str) -> Option<String> {
    std::env::var_os(name).map(|value| value.to_string_lossy().into_owned())
}

/// Gives up `value` as a command ends. The process ends too, which frees it faster than dropping does.
pub fn leave<T>(value: T) {
    std::mem::forget(value);
}
