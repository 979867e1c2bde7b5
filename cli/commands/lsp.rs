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

#[cfg(not(target_family = "wasm"))]
pub fn run(args: Args) -> Outcome {
    crate::lsp::serve(args.options, args.levels)
}

#[cfg(target_family = "wasm")]
pub fn run(_: Args) -> Outcome {
    let message = "the language server is only in the native `shadelog`, not in the npm package";
    Err(shadelog_driver::outcome::Failure::message(message))
}
