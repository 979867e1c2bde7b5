//! The command line: a client of the driver, and the only part that prints, writes or exits.

mod atomic_write;
mod commands;
mod datalog;
mod explain;
mod lsp;
mod options;
mod progress;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use shadelog_driver::outcome::{Failure, Status};
use shadelog_driver::text::is_hazard;
use shadelog_driver::workers::with_full_stack;

/// Analyses WGSL, WESL, naga IR and SPIR-V shaders with rules written in Datalog
#[derive(Parser)]
#[command(name = "shadelog", bin_name = "shadelog", version, after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const EXIT_STATUS: &str = "Exit status: 0 no error; 1 a finding of severity `error`; \
                           2 wrong usage, or an input that could not be analysed.";

fn main() -> ExitCode {
    let outcome = with_full_stack(|| match Cli::try_parse() {
        Ok(cli) => cli.command.run(),
        Err(usage) => Err(refuse(&usage)),
    });
    let status = outcome.unwrap_or_else(|failure| {
        terminal::aside(&failure.0);
        Status::Invalid
    });
    ExitCode::from(status as u8)
}

/// Lets clap answer, unless it would echo an argument that a terminal could act on.
fn refuse(usage: &clap::Error) -> Failure {
    let hazardous = |argument: &std::ffi::OsString| argument.to_string_lossy().contains(is_hazard);
    match std::env::args_os().find(hazardous) {
        Some(argument) => Failure::message(format!(
            "wrong usage, with a control character in `{}`: {}",
            argument.display(),
            usage.kind()
        )),
        None => usage.exit(),
    }
}
