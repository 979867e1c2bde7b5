//! Lowers WGSL and WESL to facts: text is parsed (`syntax`), given meaning (`check`), and written
//! out as rows (`lower`).

mod arena;
mod check;
mod edit;
mod fault;
mod host;
mod limits;
mod lower;
mod span;
mod syntax;

use std::sync::Arc;

use shadelog_facts::{Facts, InputError, Module, Source, Wanted};

pub use host::{Anchor, Host, HostValue, Undeclared};

/// The facts about `source`, and about what it uses of the modules that it imports.
pub fn lower(
    source: &Arc<Source>,
    host: &dyn Host,
    wanted: Wanted,
) -> Result<Module, Vec<InputError>> {
    let mut facts = Facts::new(wanted);
    let program = check::check(source, host, &mut facts)?;
    lower::lower(program, facts).map_err(|error| vec![error])
}
