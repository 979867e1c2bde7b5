//! SPIR-V, binary or text: reads it, states its facts, and writes linked modules.
//!
//! `read` checks a module's shape once, `lower` turns it into rows, `show` leads from those back to
//! text, and `link` writes what the rules decided. Nothing here judges a module that is well formed.

mod code;
mod grammar;
mod link;
mod lower;
mod read;
mod show;
mod vocabulary;

use std::sync::Arc;

use shadelog_facts::{InputError, Module, Source, Wanted};

pub use link::{Linker, Product};
pub use lower::analysis as lower;
pub use read::Spirv;
pub use show::SourceFiles;

/// Lowers the binary file `name`, in either byte order.
pub fn lower_binary(name: &str, bytes: &[u8], wanted: Wanted) -> Result<Module, Vec<InputError>> {
    lower::analysis(Spirv::from_binary(name, bytes)?, wanted)
}

/// Lowers assembly text in the syntax of `spirv-as`.
pub fn lower_text(source: Arc<Source>, wanted: Wanted) -> Result<Module, Vec<InputError>> {
    lower::analysis(Spirv::from_text(source)?, wanted)
}
