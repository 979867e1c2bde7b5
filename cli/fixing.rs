//! What `analyze` does with the files that it has fixed in memory.

use shadelog_driver::analysis::Run;
use shadelog_driver::diagnostic::{Diagnostic, INVALID_INPUT, Place};
use shadelog_driver::files::read;
use shadelog_driver::fix::{self, Rewritten, Safety};
use shadelog_driver::input::Provenance;
use shadelog_driver::outcome::{Failure, Outcome, Status};
use shadelog_driver::report;
use shadelog_driver::text::count;
use shadelog_native::Disk;

use crate::atomic_write::Outputs;
use crate::terminal;

// The options that ask for fixes.
#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Fixes")]
pub struct Fixes {
    /// Apply the safe fixes that pass their check, and report what is left
    #[arg(long, conflicts_with = "write_baseline")]
    pub fix: bool,

    /// With --fix or --diff, take the fixes too that may change the meaning
    #[arg(long)]
    unsafe_fixes: bool,

    /// Print the fixes as a diff, and write nothing
    #[arg(long, conflicts_with = "write_baseline")]
    pub diff: bool,
}

impl Fixes {
    /// The greatest risk that a fix may have, if any is to be made.
    pub fn most(self) -> Option<Safety> {
        (self.fix || self.diff).then_some(match self.unsafe_fixes {
            true => Safety::Unsafe,
            false => Safety::Safe,
        })
    }
}

/// Writes each of `files`. One that cannot be written is a fault in `run`, and the others go on.
pub fn write(files: &[Rewritten], run: &mut Run) {
    let on_disk = |file: &&Rewritten| file.input.provenance != Provenance::Given;
    for file in files.iter().filter(on_disk) {
        if let Err(Failure(why)) = replace(file) {
            run.diagnostics.extend(why);
            let tally = run.fixed.get_or_insert_default();
            (tally.files, tally.findings) = (tally.files - 1, tally.findings - file.count);
        }
    }
}

fn replace(file: &Rewritten) -> Result<(), Failure> {
    let (path, name) = (&file.input.path, &file.input.name);
    let mut outputs = Outputs::default();
    outputs.stage(path, |out| out.write_all(&file.new))?;
    match read::bytes(&Disk, path, name)? {
        now if now == *file.old => outputs.commit(),
        // A link has led to it before.
        now if now == file.new => Ok(()),
        _ => {
            let message = "this file is left as it is: it changed while it was being fixed";
            let fault = Diagnostic::invalid(Place::File(name.clone()), message);
            Err(fault.with_help("run the command again").into())
        }
    }
}

/// Prints the changes to `files`, and on standard error what could not be read.
pub fn show(files: &[Rewritten], mut run: Run) -> Outcome {
    terminal::print(|out| files.iter().try_for_each(|file| fix::diff(out, file)))?;
    run.diagnostics.retain(|it| it.rule == INVALID_INPUT);
    terminal::aside(&run.diagnostics);
    let done = run.fixed.unwrap_or_default();
    let (findings, changed) = (count(done.findings, "finding"), count(done.files, "file"));
    let rest = report::unfixed(done);
    terminal::eprint(|out| match done.findings {
        0 => writeln!(out, "Would fix nothing.{rest}"),
        _ => writeln!(out, "Would fix {findings} in {changed}.{rest}"),
    });
    let status = match files.is_empty() {
        true => Status::Passed,
        false => Status::Failed,
    };
    Ok(status.max(Status::of(&run.diagnostics)))
}
