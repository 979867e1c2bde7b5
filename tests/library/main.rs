//! What the library gives users' rules, on each format, and what that costs.

mod formats;
mod model;
mod syntax;
#[path = "../common/formats.rs"]
mod translation;

use translation::lower;
