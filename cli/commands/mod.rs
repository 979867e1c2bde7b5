//! The subcommands. Each has a file with its `Args` and a `run` that takes them.

use shadelog_driver::outcome::Outcome;

mod analyze;
mod compact;
mod completions;
mod explain;
mod facts;
mod init;
mod link;
mod lsp;
mod query;
pub mod rules;
mod run;
mod test;

// Deferred, so that a run builds only the arguments of its own subcommand. A doc comment on a
// struct of arguments would then replace the description below, so those have plain comments.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Report the findings in shaders
    Analyze(analyze::Args),

    /// Write a shadelog.toml for the shaders in the working folder
    Init(init::Args),

    /// Show why a fact or a finding holds, or why a fact does not
    Explain(explain::Args),

    /// Print the rows that satisfy a rule body
    Query(query::Args),

    /// Write a module's facts as tab-separated files, with their schema
    Facts(facts::Args),

    /// List the lints and relations, or show the page of one
    Rules(rules::Args),

    /// Run a plain Datalog program
    Run(run::Args),

    /// Check lints against shaders with `// expect: NAME` comments
    Test(test::Args),

    /// Write a naga module without what is unused
    Compact(compact::Args),

    /// Check SPIR-V imports against exports, and write the linked module
    Link(link::Args),

    /// Serve findings to an editor, over standard input and output
    Lsp(lsp::Args),

    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Analyze(args) => analyze::run(args),
            Self::Init(args) => init::run(args),
            Self::Explain(args) => explain::run(args),
            Self::Query(args) => query::run(args),
            Self::Facts(args) => facts::run(args),
            Self::Rules(args) => rules::run(args),
            Self::Run(args) => run::run(args),
            Self::Test(args) => test::run(args),
            Self::Compact(args) => compact::run(args),
            Self::Link(args) => link::run(args),
            Self::Lsp(args) => lsp::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
