//! `shadelog init`

use std::fs::{self, File};
use std::io::Write;
use std::sync::Arc;

use shadelog_driver::diagnostic::{Diagnostic, Place};
use shadelog_driver::init;
use shadelog_driver::outcome::{Failure, Outcome, Status};
use shadelog_driver::project::{CONFIG_FILE, Workspace};
use shadelog_native::{Disk, Threads};

use crate::terminal;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Outcome {
    let refuse =
        |message: String| Diagnostic::invalid(Place::File(CONFIG_FILE.to_owned()), message);
    if fs::symlink_metadata(CONFIG_FILE).is_ok() {
        let refusal = refuse("this file exists, and `init` never overwrites it".to_owned());
        return Err(refusal.with_help("to start afresh, move it away").into());
    }
    let workspace = Workspace::new(Arc::new(Disk), Default::default(), Default::default());
    let plan = init::plan(&workspace, &Threads)?;
    let write = || {
        let mut staged = tempfile::Builder::new().make_in(".", |path| File::create_new(path))?;
        staged.write_all(plan.text().as_bytes())?;
        std::io::Result::Ok(staged.persist_noclobber(CONFIG_FILE)?)
    };
    write().map_err(|error| Failure::from(refuse(format!("cannot be written: {error}"))))?;
    terminal::print(|out| writeln!(out, "Wrote {CONFIG_FILE}.\n{}", plan.summary().join("\n")))?;
    Ok(Status::Passed)
}
