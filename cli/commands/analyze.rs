//! `shadelog analyze`

use std::path::PathBuf;

use shadelog_facts::Wanted;

use crate::input::Input;
use crate::outcome::Outcome;
use crate::report::{self, Format};

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, or `-` for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// The path that standard input stands for
    #[arg(long, value_name = "PATH")]
    stdin_name: Option<PathBuf>,
}

struct Alone;
impl shadelog_wgsl::Host for Alone {}

pub fn run(args: Args) -> Outcome {
    let mut diagnostics = Vec::new();
    for path in &args.paths {
        let document = Input::named(path, args.stdin_name.as_deref()).read();
        if let Err(failure) = document.and_then(|document| document.lower(&Alone, Wanted::ALL)) {
            diagnostics.extend(failure.0);
        }
    }
    report::print(args.format, &diagnostics)
}
