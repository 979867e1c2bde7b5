//! The calls into JavaScript. `web/lib/machine.d.ts` says what each does.

use std::io;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = machine)]
extern "C" {
    #[wasm_bindgen(js_name = realPath)]
    pub fn real_path(path: &str) -> String;
    #[wasm_bindgen(catch)]
    pub fn stat(path: &str) -> Result<Item, Fault>;
    #[wasm_bindgen(catch)]
    pub fn read(path: &str, most: f64) -> Result<Vec<u8>, Fault>;
    #[wasm_bindgen(catch)]
    pub fn list(folder: &str) -> Result<Vec<Item>, Fault>;
    #[wasm_bindgen(js_name = userIgnoreFile)]
    pub fn user_ignore_file() -> Option<String>;
    #[wasm_bindgen(catch)]
    pub fn stage(path: &str, bytes: &[u8]) -> Result<Draft, Fault>;

    #[wasm_bindgen(catch, js_name = readInput)]
    pub fn read_input(into: &mut [u8]) -> Result<usize, Fault>;
    pub fn write(stream: u8, bytes: &[u8]);
    #[wasm_bindgen(js_name = isTerminal)]
    pub fn is_terminal(stream: u8) -> bool;
    pub fn variable(name: &str) -> Option<String>;
}

#[wasm_bindgen]
extern "C" {
    pub type Item;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Item) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn kind(this: &Item) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn size(this: &Item) -> f64;

    pub type Draft;
    #[wasm_bindgen(method, catch)]
    pub fn commit(this: &Draft, replace: bool) -> Result<(), Fault>;
    #[wasm_bindgen(method)]
    pub fn discard(this: &Draft);

    pub type Fault;
    #[wasm_bindgen(method, getter)]
    fn message(this: &Fault) -> String;
}

impl From<Fault> for io::Error {
    fn from(fault: Fault) -> Self {
        Self::other(fault.message())
    }
}
