//! The modules that a command is given.

mod document;
pub mod read;

use std::path::{Path, PathBuf};

pub use document::{Document, Form};

use crate::outcome::Failure;

/// A module that has not been read yet.
#[derive(Clone, Debug)]
pub struct Input {
    /// What diagnostics call it.
    pub name: String,
    /// Where it is. Standard input has the place that its name suggests.
    pub path: PathBuf,
    pub provenance: Provenance,
}

/// How an input came to be analysed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Provenance {
    Stdin,
    /// The user named the file.
    Named,
    /// The user named a folder that holds it.
    Walked,
}

impl Input {
    /// The input that a command-line argument names: a file, or `-`.
    pub fn named(argument: &Path, stdin_name: Option<&Path>) -> Self {
        let (path, provenance) = match argument.to_str() {
            Some("-") => (stdin_name.unwrap_or("<stdin>".as_ref()), Provenance::Stdin),
            _ => (argument, Provenance::Named),
        };
        Self {
            name: path.to_string_lossy().into_owned(),
            path: path.to_owned(),
            provenance,
        }
    }

    /// Reads the input. Its extension gives its form; standard input is otherwise WGSL.
    pub fn read(&self) -> Result<Document, Failure> {
        let form = Form::of(&self.path);
        if self.provenance == Provenance::Stdin {
            let bytes = read::stdin(&self.name)?;
            return Document::new(form.unwrap_or(Form::Wgsl), &self.name, bytes);
        }
        let bytes = match self.provenance {
            Provenance::Walked => read::regular_file(&self.path, &self.name, 4096)?,
            _ => read::bytes(&self.path, &self.name)?,
        };
        let form = form.ok_or_else(|| Form::unknown(&self.name))?;
        Document::new(form, &self.name, bytes)
    }
}
