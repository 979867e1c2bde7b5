//! The command line: the only part of shadelog that opens files, prints or exits.

mod analysis;
mod commands;
mod diagnostic;
mod expectations;
mod heap;
mod input;
mod inquiry;
mod lines;
mod lsp;
mod outcome;
mod output;
mod plain;
mod project;
mod report;
mod terminal;
mod workers;

use std::process::ExitCode;

use clap::Parser;

use crate::outcome::Failure;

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
    heap::prepare_main_thread();
    let outcome = match Cli::try_parse() {
        Ok(cli) => cli.command.run(),
        Err(usage) => Err(refuse(&usage)),
    };
    outcome.unwrap_or_else(Failure::report).into()
}

/// Lets clap answer, unless it would echo an argument that a terminal could act on.
fn refuse(usage: &clap::Error) -> Failure {
    let hazardous =
        |argument: &std::ffi::OsString| argument.to_string_lossy().contains(terminal::is_hazard);
    match std::env::args_os().find(hazardous) {
        Some(argument) => Failure::message(format!(
            "wrong usage, with a control character in `{}`: {}",
            argument.display(),
            usage.kind()
        )),
        None => usage.exit(),
    }
}
