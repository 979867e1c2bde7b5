//! Reads files and standard input, within a limit, and turns their bytes into text.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use shadelog_facts::Source;

use crate::diagnostic::{Diagnostic, Place};
use crate::outcome::Failure;

/// The size of the largest input, in mebibytes.
const LIMIT_MIB: u64 = 64;
const LIMIT: u64 = LIMIT_MIB << 20;

/// The text of the file at `path`, which diagnostics call `name`.
pub fn text(path: &Path, name: &str) -> Result<Arc<Source>, Failure> {
    decode(name, &bytes(path, name)?)
}

/// The bytes of the file at `path`, which diagnostics call `name`.
pub fn bytes(path: &Path, name: &str) -> Result<Vec<u8>, Failure> {
    let metadata = fs::metadata(path).map_err(|error| unreadable(name, &error))?;
    // Opening a FIFO, or reading a device, may never return.
    if !metadata.is_file() {
        let refusal = if metadata.is_dir() {
            invalid(name, "this is a folder, not a file")
        } else {
            invalid(name, "this is not a regular file")
                .with_help("to analyse a stream, pipe it in and give `-` as the path")
        };
        return Err(refusal.into());
    }
    if metadata.len() > LIMIT {
        return Err(too_large(name));
    }
    regular_file(path, name, metadata.len() as usize)
}

/// Like [`bytes`], for what is known to be a regular file of about the `expected` length.
pub fn regular_file(path: &Path, name: &str, expected: usize) -> Result<Vec<u8>, Failure> {
    let file = File::open(path).map_err(|error| unreadable(name, &error))?;
    limited(file, name, expected)
}

/// The bytes of standard input, which diagnostics call `name`.
pub fn stdin(name: &str) -> Result<Vec<u8>, Failure> {
    limited(io::stdin().lock(), name, 0)
}

/// `bytes` as text: UTF-8, or what a byte-order mark says.
pub fn decode(name: &str, bytes: &[u8]) -> Result<Arc<Source>, Failure> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    let advice = "save it as UTF-8, or as UTF-16 with a byte-order mark";
    if text.contains('\0') {
        let message = "this is binary data, not text: it holds a NUL character";
        return Err(invalid(name, message).with_help(advice).into());
    }
    let source = Source::written(name, text);
    if malformed {
        let start = source.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let message = format!("the text is not valid {}", encoding.name());
        let place = Place::span(&source, start..start + 1);
        return Err(Diagnostic::invalid(place, message).with_help(advice).into());
    }
    Ok(source)
}

/// Says that the system would not give us `name`.
pub fn unreadable(name: &str, error: &io::Error) -> Failure {
    invalid(name, format!("cannot be read: {error}")).into()
}

fn limited(reader: impl Read, name: &str, expected: usize) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::with_capacity(expected);
    match reader.take(LIMIT + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 > LIMIT => Err(too_large(name)),
        Ok(_) => Ok(bytes),
        Err(error) => Err(unreadable(name, &error)),
    }
}

fn too_large(name: &str) -> Failure {
    invalid(
        name,
        format!("this is larger than the limit of {LIMIT_MIB} MiB"),
    )
    .into()
}

fn invalid(name: &str, message: impl Into<String>) -> Diagnostic {
    Diagnostic::invalid(Place::File(name.to_owned()), message)
}
