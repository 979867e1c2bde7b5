//! `bind MODULE.wasm FOLDER` writes the module and its JavaScript glue. It stands in for the
//! `wasm-bindgen` command, whose version would have to be kept equal to the library's by hand.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: bind MODULE.wasm FOLDER".into());
    };
    let mut output = Bindgen::new()
        .input_path(module)
        .no_modules(true)?
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate_output()?;
    // As a function, the glue can make another instance after a trap has spoilt one.
    let glue = output.js();
    let glue = format!("export default function (machine) {{\n{glue}\nreturn wasm_bindgen;\n}}\n");
    fs::create_dir_all(folder)?;
    fs::write(folder.join("glue.js"), glue)?;
    let wasm = output.wasm_mut().emit_wasm();
    Ok(fs::write(folder.join("shadelog.wasm"), wasm)?)
}
