//! `shadelog lsp`

use shadelog_driver::outcome::Outcome;

use crate::options::{Levels, Options};

#[derive(clap::Args)]
pub struct Args {
    /// Changes nothing. Some clients always pass it.
    #[arg(long, hide = true)]
    stdio: bool,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    levels: Levels,
}

pub fn run(args: Args) -> Outcome {
    crate::lsp::serve(args.options, args.levels)
}
