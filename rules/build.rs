//! Compiles the built-in rules as a user's would be, and stores the result ready to run.

#[path = "src/contract.rs"]
mod contract;
#[path = "src/scopes.rs"]
mod scopes;
#[allow(dead_code)]
#[path = "src/severity.rs"]
mod severity;
#[allow(dead_code)]
#[path = "src/tally.rs"]
mod tally;
#[allow(dead_code)]
#[path = "src/template.rs"]
mod template;

use std::path::{Path, PathBuf};
use std::{env, error::Error, fs, io};

use shadelog_datalog::{Diagnostic, Layer, Program, Source, extend, pack_image};

fn main() -> Result<(), Box<dyn Error>> {
    let mut files = vec![("schema.dl".to_owned(), shadelog_facts::SCHEMA.to_owned())];
    for folder in ["lib", "lints", "fixes"] {
        println!("cargo::rerun-if-changed={folder}");
        collect(folder, &mut files)?;
    }
    let layer = Layer::BuiltIn;
    let sources: Vec<_> = files
        .iter()
        .map(|(name, text)| Source { name, text, layer })
        .collect();
    let compiled = extend(&Program::default(), &sources, contract::check);
    for diagnostic in &compiled.diagnostics {
        println!("cargo::error={}", describe(diagnostic, &sources));
    }
    let Some(program) = compiled.program else {
        return Ok(());
    };

    let (mut words, text) = program.into_image();
    if (env::var("CARGO_CFG_TARGET_ENDIAN")? == "big") != cfg!(target_endian = "big") {
        words.chunks_exact_mut(4).for_each(<[u8]>::reverse);
    }
    if env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family.contains("wasm")) {
        words = pack_image(&words);
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("rules.words"), words)?;
    Ok(fs::write(out.join("rules.text"), text)?)
}

/// Adds the rule files under `path`, in order of name.
fn collect(path: &str, files: &mut Vec<(String, String)>) -> io::Result<()> {
    if path.ends_with(".dl") {
        files.push((format!("rules/{path}"), fs::read_to_string(path)?));
    } else if Path::new(path).is_dir() {
        let mut names: Vec<_> = fs::read_dir(path)?
            .flatten()
            .map(|entry| entry.file_name())
            .collect();
        names.sort();
        for name in names {
            collect(&format!("{path}/{}", name.display()), files)?;
        }
    }
    Ok(())
}

fn describe(diagnostic: &Diagnostic, sources: &[Source]) -> String {
    let source = sources[diagnostic.span.file as usize];
    let (line, column) = source.position(diagnostic.span.start);
    let help = diagnostic
        .help
        .as_ref()
        .map_or(String::new(), |help| format!(" ({help})"));
    format!(
        "{}:{line}:{column}: {}{help}",
        source.name, diagnostic.message
    )
}
