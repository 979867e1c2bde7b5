//! The command line: a client of the driver, and the only part that prints or writes.

mod atomic_write;
mod commands;
mod datalog;
mod explain;
mod fixing;
#[cfg(not(target_family = "wasm"))]
mod lsp;
mod options;
mod progress;
mod terminal;

use std::ffi::OsString;

use clap::Parser;
use shadelog_driver::outcome::{Failure, Outcome, Status};
use shadelog_driver::report::Colour;
use shadelog_driver::text::is_hazard;
use shadelog_driver::workers::with_full_stack;
use shadelog_native::Stream;

/// Analyses WGSL, WESL, naga IR and SPIR-V shaders with rules written in Datalog
#[derive(Parser)]
#[command(name = "shadelog", bin_name = "shadelog", version, after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const EXIT_STATUS: &str = "Exit status: 0 no error; 1 a finding of severity `error`; \
                           2 wrong usage, or an input that could not be analysed.";

/// Runs the command that `arguments` ask for. The first of them is the program's name.
pub fn run(arguments: Vec<OsString>) -> Status {
    let outcome = with_full_stack(|| match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli.command.run(),
        Err(usage) => answer(&usage, &arguments),
    });
    outcome.unwrap_or_else(|failure| {
        terminal::aside(&failure.0);
        Status::Invalid
    })
}

/// Prints clap's help or refusal, unless it would echo an argument that a terminal could act on.
fn answer(usage: &clap::Error, arguments: &[OsString]) -> Outcome {
    let hazardous = |argument: &&OsString| argument.to_string_lossy().contains(is_hazard);
    if let Some(argument) = arguments.iter().find(hazardous) {
        return Err(Failure::message(format!(
            "wrong usage, with a control character in `{}`: {}",
            argument.display(),
            usage.kind()
        )));
    }
    let text = |stream| match terminal::colour(stream) {
        Colour::On => usage.render().ansi().to_string(),
        Colour::Off => usage.render().to_string(),
    };
    if usage.use_stderr() {
        terminal::eprint(|out| write!(out, "{}", text(Stream::Error)));
        return Ok(Status::Invalid);
    }
    terminal::print(|out| write!(out, "{}", text(Stream::Output)))?;
    Ok(Status::Passed)
}
