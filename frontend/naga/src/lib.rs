//! Lowers naga IR to facts, and removes from a module what the rules found unused.
//!
//! Nothing is assumed of the handles: any may dangle, point forward or lie on a cycle. naga's enums
//! are matched exhaustively wherever handles are sought, so an upgrade cannot drop one unnoticed.

mod compact;
mod handles;
mod index;
mod listing;
mod lower;
mod outline;
mod spelling;

use std::sync::Arc;

use shadelog_facts::{InputError, Location, Source};

pub use compact::compact;
pub use lower::lower;
pub use shadelog_naga_file::{Encoding, Ir, is_module};

/// Reads the module in `source`.
pub fn read(source: &Arc<Source>, encoding: Encoding) -> Result<Ir, InputError> {
    Ir::read(&source.text, encoding).map_err(|error| InputError {
        location: error.offset.map(|offset| Location {
            source: Arc::clone(source),
            span: offset..source.text.ceil_char_boundary(offset + 1),
            entity: None,
        }),
        help: error.help.map(str::to_owned),
        ..InputError::new(error.message)
    })
}
