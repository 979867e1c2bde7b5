//! Reads and writes naga modules as RON and JSON, and holds them so that no nesting overflows the
//! stack. It checks no handle: what it gives may dangle or go round in circles.

mod read;
mod survey;
mod write;

use std::ops::Deref;

use naga::{Block, Module, Statement};

pub use survey::is_module;

/// How deep blocks may nest. Each `else if` is a level.
const MAX_NESTING: usize = 4096;

/// The most brackets between a block and the next one in, as a `switch` has in JSON.
const BRACKETS_PER_BLOCK: usize = 5;

/// A naga module that is safe to copy, write and drop on any thread. naga does all three by
/// recursion over its blocks.
pub struct Ir {
    module: Module,
    nesting: usize,
}

/// The forms of a module's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Rusty Object Notation.
    Ron,
    /// JSON.
    Json,
}

/// Why a module cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct FileError {
    /// What is wrong.
    pub message: String,
    /// How to mend it.
    pub help: Option<&'static str>,
    /// The byte of the text at which it is wrong.
    pub offset: Option<usize>,
}

impl Ir {
    /// Takes a copy of `module`.
    pub fn copy(module: &Module) -> Result<Self, FileError> {
        let nesting = nesting(module);
        if nesting > MAX_NESTING {
            return Err(FileError::too_deep());
        }
        let module = with_stack(nesting, || module.clone());
        Ok(Self { module, nesting })
    }

    /// A copy, changed by `edit`, which must not nest blocks any deeper.
    pub fn edited(&self, edit: impl FnOnce(&mut Module)) -> Self {
        with_stack(self.nesting, || {
            let mut module = self.module.clone();
            edit(&mut module);
            Self { module, ..*self }
        })
    }
}

impl Deref for Ir {
    type Target = Module;

    fn deref(&self) -> &Module {
        &self.module
    }
}

impl Drop for Ir {
    fn drop(&mut self) {
        with_stack(self.nesting, || self.module = Module::default());
    }
}

impl FileError {
    fn new(message: impl Into<String>, help: Option<&'static str>) -> Self {
        Self {
            message: message.into(),
            help,
            offset: None,
        }
    }

    fn too_deep() -> Self {
        let message = format!("the module nests more than {MAX_NESTING} blocks deep");
        Self::new(message, Some("each `else if` counts as a level"))
    }

    fn at(self, offset: usize) -> Self {
        Self {
            offset: Some(offset),
            ..self
        }
    }
}

/// Runs `work` with room for `levels` levels of recursion, each as costly as a bracket is to serde
/// in an unoptimised build. Pages that are not touched cost nothing.
fn with_stack<T>(levels: usize, work: impl FnOnce() -> T) -> T {
    let size = (levels + 32) * 16 * 1024;
    stacker::maybe_grow(size, size, work)
}

/// The depth of the deepest block. A function's body is at 0.
fn nesting(module: &Module) -> usize {
    let mut blocks: Vec<(&Block, usize)> = functions(module).map(|f| (&f.body, 0)).collect();
    let mut deepest = 0;
    while let Some((block, depth)) = blocks.pop() {
        deepest = deepest.max(depth);
        let mut enter = |inner| blocks.push((inner, depth + 1));
        for statement in block {
            match statement {
                Statement::Block(inner) => enter(inner),
                Statement::If { accept, reject, .. } => {
                    [accept, reject].into_iter().for_each(&mut enter)
                }
                Statement::Loop {
                    body, continuing, ..
                } => [body, continuing].into_iter().for_each(&mut enter),
                Statement::Switch { cases, .. } => cases.iter().for_each(|case| enter(&case.body)),
                _ => {}
            }
        }
    }
    deepest
}

fn functions(module: &Module) -> impl Iterator<Item = &naga::Function> {
    let entry_points = module.entry_points.iter().map(|entry| &entry.function);
    module.functions.iter().map(|(_, f)| f).chain(entry_points)
}
