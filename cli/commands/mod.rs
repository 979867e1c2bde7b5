//! The subcommands. Each has a file with its `Args` and a `run` that takes them.

mod analyze;
mod completions;

use crate::outcome::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Report the findings in shaders
    Analyze(analyze::Args),

    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Analyze(args) => analyze::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
