//! Turns a file into shader texts, each with a map back to what its author typed.

mod branches;
mod builder;
pub mod contents;
mod directives;
pub mod holes;
mod mapped;
mod maps;
mod outline;
mod rewrite;
mod shader;
mod skipped;
pub mod strings;
pub mod templates;
mod tokens;
mod value;

pub use branches::{Branch, Needs, branches};
pub use builder::Builder;
pub use directives::{Environment, Refusal, Setting, preprocess};
pub use mapped::{Fit, Mapped};
pub use maps::Maps;
pub use shader::{Remarks, Shader, how_to_define};
pub use skipped::{Extent, Skipped};
pub use value::Value;
