//! `shadelog completions`

use clap::CommandFactory;
use clap_complete::Shell;
use shadelog_driver::outcome::{Outcome, Status};

use crate::{Cli, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(args: Args) -> Outcome {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "shadelog", &mut script);
    terminal::print(|out| out.write_all(&script))?;
    Ok(Status::Passed)
}
