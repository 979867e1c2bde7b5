//! What front ends hand to the rules: rows of the schema, and the way back from ids to places.

mod error;
mod fix;
mod module;
mod schema;
mod source;
mod store;

pub use error::InputError;
pub use fix::{Change, Edit, Fix, Fragment, Nodes, Patch, Safety, Splice, Target};
pub use module::{Mention, Module, Origin, Suppression, TooLarge};
pub use schema::*;
pub use shadelog_datalog::{Symbol, Symbols, nearest};
pub use source::{CompiledFrom, HOLE, Location, Source, SourceKind, abridge};
pub use store::{Facts, Wanted};
