//! The modules that a run is given.

mod document;
mod ignores;
mod walk;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use document::Text;
pub use document::{Document, Form};
use shadelog_source::strings::may_hold_shader;
pub(crate) use walk::all_below;
pub use walk::{Exclude, Found, find};

use crate::diagnostic::{Diagnostic, Extent, Place};
use crate::files::{FileSystem, read};
use crate::outcome::Failure;

/// A module that has not been read yet.
#[derive(Clone, Debug)]
pub struct Input {
    /// What diagnostics call it.
    pub name: String,
    /// Where it is, or for bytes that were given, the place that their name suggests.
    pub path: PathBuf,
    /// How it came to be analysed.
    pub provenance: Provenance,
    given: Option<Arc<Vec<u8>>>,
}

/// How an input came to be analysed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Provenance {
    /// The user gave its bytes.
    Given,
    /// The user named the file.
    Named,
    /// The user named a folder that holds it.
    Walked,
}

/// What an input turns out to be.
pub enum Examined {
    /// Something to analyse.
    Module(Document),
    /// A file that has the extension of a module, but is something else.
    Unrelated,
    /// A file that may be a module, and why it cannot be read.
    Skipped(Box<Diagnostic>),
}

impl Input {
    /// The file or folder at `path`.
    pub fn named(path: impl Into<PathBuf>) -> Self {
        Self::at(path.into(), Provenance::Named)
    }

    /// `bytes`, as if they were the file at `path`.
    pub fn given(path: impl Into<PathBuf>, bytes: Vec<u8>) -> Self {
        Self {
            given: Some(Arc::new(bytes)),
            ..Self::at(path.into(), Provenance::Given)
        }
    }

    /// Lets `bytes` stand in for what it holds.
    pub(crate) fn give(&mut self, bytes: Vec<u8>) {
        self.given = Some(Arc::new(bytes));
    }

    fn at(path: PathBuf, provenance: Provenance) -> Self {
        Self {
            name: path.to_string_lossy().into_owned(),
            path,
            provenance,
            given: None,
        }
    }

    /// Reads the input. Its extension gives its form; bytes that were given are otherwise WGSL.
    pub fn read(&self, system: &dyn FileSystem) -> Result<Document, Failure> {
        let bytes = self.bytes(system)?;
        let form = Form::of(&self.path).or(self.given.as_ref().map(|_| Form::Wgsl));
        let form = form.ok_or_else(|| Form::unknown(&self.name))?;
        Document::new(form, &self.name, &bytes)
    }

    /// Like [`Input::read`], but a file that a walk came upon may not be meant as a module.
    pub fn examine(&self, system: &dyn FileSystem) -> Result<Examined, Failure> {
        // A hook names every program that has changed.
        let doubtful = |form: &Form| {
            matches!(form, Form::Host(_))
                || (self.provenance == Provenance::Walked && form.is_shared())
        };
        let Some(form) = Form::of(&self.path).filter(doubtful) else {
            return self.read(system).map(Examined::Module);
        };
        let bytes = match self.bytes(system) {
            Ok(bytes) if matches!(form, Form::Host(_)) && !may_hold_shader(&bytes) => {
                return Ok(Examined::Unrelated);
            }
            Ok(bytes) => bytes,
            Err(why) if self.provenance != Provenance::Walked => return Err(why),
            Err(why) => return Ok(self.skipped(Extent::Part, "may be a shader", why)),
        };
        Ok(match Document::new(form, &self.name, &bytes) {
            Ok(document) if document.is_module() => Examined::Module(document),
            Err(why) if self.seems_a_module(form, &bytes) => {
                self.skipped(Extent::File, "seems to be a shader", why)
            }
            _ => Examined::Unrelated,
        })
    }

    /// Whether `bytes`, which are no proper text, are meant as a module by the ASCII among them.
    fn seems_a_module(&self, form: Form, bytes: &[u8]) -> bool {
        let ascii = bytes.iter().copied().filter(|byte| (1..128).contains(byte));
        Document::new(form, &self.name, &Vec::from_iter(ascii)).is_ok_and(|it| it.is_module())
    }

    fn skipped(&self, extent: Extent, what: &str, Failure(mut why): Failure) -> Examined {
        let fault = why.swap_remove(0);
        let place = match fault.place {
            at @ Place::At(_) => at,
            _ => Place::File(self.name.clone()),
        };
        let reason = format!("this {what}, but was skipped: {}", fault.message);
        Examined::Skipped(Box::new(Diagnostic {
            help: fault.help,
            ..Diagnostic::not_analysed(place, extent, reason)
        }))
    }

    /// What it holds.
    pub fn bytes(&self, system: &dyn FileSystem) -> Result<Arc<Vec<u8>>, Failure> {
        let bytes = match (&self.given, self.provenance) {
            (Some(given), _) => return read::check_size(given, &self.name).map(|()| given.clone()),
            (None, Provenance::Walked) => read::regular_file(system, &self.path, &self.name, 4096),
            (None, _) => read::bytes(system, &self.path, &self.name),
        };
        bytes.map(Arc::new)
    }
}
