//! What JavaScript calls. Files and streams are those of its `machine`.

#![cfg(target_family = "wasm")]

use std::ffi::OsString;
use std::io::{BufWriter, Write};
use std::sync::Arc;

use shadelog_driver::analysis::Subject;
use shadelog_driver::explain::{Explainer, Proofs, Topic};
use shadelog_driver::input::Input;
use shadelog_driver::outcome::{Failure, Status};
use shadelog_driver::project::{Levels, Options, Workspace};
use shadelog_driver::report::{Colour, Format, json};
use shadelog_driver::workers::{Serial, with_full_stack};
use shadelog_native::{Disk, Stream};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    // A panic ends in a trap, which says nothing of its cause.
    std::panic::set_hook(Box::new(|panic| {
        _ = writeln!(Stream::Error, "{panic}");
    }));
}

/// Runs `shadelog` with `arguments`, and gives its exit status.
#[wasm_bindgen]
pub fn run(arguments: Vec<String>) -> u8 {
    let arguments = arguments.into_iter().map(OsString::from);
    shadelog_cli::run(["shadelog".into()].into_iter().chain(arguments).collect()) as u8
}

/// Prints as JSON the proofs of the findings of `lint` that start at a place of the file `path`.
/// Unlike those of `shadelog explain`, their steps have places. Gives an exit status.
#[wasm_bindgen]
pub fn prove(path: &str, rules: Vec<String>, lint: &str, line: usize, column: usize) -> u8 {
    let options = Options {
        rules: rules.into_iter().map(Into::into).collect(),
        ..Options::default()
    };
    let workspace = Workspace::new(Arc::new(Disk), options, Levels::default());
    // These streams are in memory, so no write fails.
    let printed = with_full_stack(|| {
        let document = Input::named(path).read(&Disk)?;
        let subject = Subject::new(&workspace, workspace.files.locate(path.as_ref()), document)?;
        let ruleset = workspace.ruleset(&subject.project)?;
        let mut explainer =
            Explainer::of_module(&workspace, &subject, ruleset, Topic::Findings, Some(line))?;
        let facts = explainer.findings_at(line, Some(column), Some(lint))?;
        let proofs = Proofs::of(&mut explainer, &facts, None)?.document(&mut explainer);
        _ = json::write_document(&mut BufWriter::new(Stream::Output), &proofs);
        Ok(Status::Passed)
    });
    printed.unwrap_or_else(|Failure(reasons)| {
        _ = Format::Human.write(&mut Stream::Error, &reasons, Colour::Off, &Serial);
        Status::Invalid
    }) as u8
}
