//! The subcommands. Each has a file with its `Args` and a `run` that takes them.

mod analyze;
mod completions;
mod lsp;
mod test;

use crate::outcome::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Report the findings in shaders
    Analyze(analyze::Args),

    /// Check lints against shaders with `// expect: NAME` comments
    Test(test::Args),

    /// Serve findings to an editor, over standard input and output
    Lsp(lsp::Args),

    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Analyze(args) => analyze::run(args),
            Self::Test(args) => test::run(args),
            Self::Lsp(args) => lsp::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
