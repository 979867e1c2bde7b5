//! What JavaScript calls. Files and streams are those of its `machine`.

#![cfg(target_family = "wasm")]

mod shader;

use std::ffi::OsString;
use std::io::Write;

use shadelog_native::Stream;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    // A panic ends in a trap, which says nothing of its cause.
    std::panic::set_hook(Box::new(|panic| _ = writeln!(Stream::Error, "{panic}")));
}

/// Runs `shadelog` with `arguments`, and gives its exit status.
#[wasm_bindgen]
pub fn run(arguments: Vec<String>) -> u8 {
    let arguments = arguments.into_iter().map(OsString::from);
    shadelog_cli::run(["shadelog".into()].into_iter().chain(arguments).collect()) as u8
}
