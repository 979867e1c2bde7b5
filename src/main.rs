//! The `shadelog` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(shadelog_cli::run(std::env::args_os().collect()) as u8)
}
