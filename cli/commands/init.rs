//! `shadelog init`

use std::path::Path;
use std::sync::Arc;

use shadelog_driver::diagnostic::{Diagnostic, Place};
use shadelog_driver::files::FileSystem;
use shadelog_driver::init;
use shadelog_driver::outcome::{Outcome, Status};
use shadelog_driver::project::{CONFIG_FILE, Workspace};
use shadelog_native::{Disk, Staged, Threads};

use crate::atomic_write::unwritable;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Outcome {
    let path = Path::new(CONFIG_FILE);
    // Unlike its metadata, a listing shows a link that leads nowhere.
    let entries = Disk.list(Path::new("")).unwrap_or_default();
    if Disk.metadata(path).is_ok() || entries.iter().any(|entry| entry.name == CONFIG_FILE) {
        let place = Place::File(CONFIG_FILE.to_owned());
        let refusal =
            Diagnostic::invalid(place, "this file exists, and `init` never overwrites it");
        return Err(refusal.with_help("to start afresh, move it away").into());
    }
    let workspace = Workspace::new(Arc::new(Disk), Default::default(), Default::default());
    let plan = init::plan(&workspace, &Threads)?;
    Staged::new(path, |out| out.write_all(plan.text().as_bytes()))
        .and_then(Staged::commit_new)
        .map_err(|error| unwritable(path, &error))?;
    terminal::print(|out| writeln!(out, "Wrote {CONFIG_FILE}.\n{}", plan.summary().join("\n")))?;
    Ok(Status::Passed)
}
