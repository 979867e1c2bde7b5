//! Reads files, within a limit, and turns their bytes into text.

use std::io;
use std::path::Path;
use std::sync::Arc;

use shadelog_facts::Source;

use super::{FileSystem, Kind};
use crate::diagnostic::{Diagnostic, Place};
use crate::outcome::Failure;

const LIMIT_MIB: u64 = 64;
/// The bytes of the largest input.
pub const LIMIT: u64 = LIMIT_MIB << 20;
pub(crate) const ENCODING_ADVICE: &str = "save it as UTF-8, or as UTF-16 with a byte-order mark";

/// The text of the file at `path`, which diagnostics call `name`.
pub fn text(system: &dyn FileSystem, path: &Path, name: &str) -> Result<Arc<Source>, Failure> {
    decode(name, &bytes(system, path, name)?)
}

/// The bytes of the file at `path`, which diagnostics call `name`.
pub fn bytes(system: &dyn FileSystem, path: &Path, name: &str) -> Result<Vec<u8>, Failure> {
    match length(system, path, name)? {
        length if length > LIMIT => Err(too_large(name)),
        length => regular_file(system, path, name, length as usize),
    }
}

/// The length of the file at `path`, which must be a regular one.
pub fn length(system: &dyn FileSystem, path: &Path, name: &str) -> Result<u64, Failure> {
    let metadata = system.metadata(path);
    let metadata = metadata.map_err(|error| unreadable(name, &error))?;
    match metadata.kind {
        Kind::File => Ok(metadata.length),
        Kind::Folder => Err(invalid(name, "this is a folder, not a file").into()),
        Kind::Link | Kind::Special => Err(invalid(name, "this is not a regular file")
            .with_help("to analyse a stream, pipe it in and give `-` as the path")
            .into()),
    }
}

/// Like [`bytes`], for what is known to be a regular file of about the `expected` length.
pub fn regular_file(
    system: &dyn FileSystem,
    path: &Path,
    name: &str,
    expected: usize,
) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::with_capacity(expected);
    let read = system.read(path, LIMIT + 1, &mut bytes);
    read.map_err(|error| unreadable(name, &error))?;
    check_size(&bytes, name).map(|()| bytes)
}

/// Refuses `bytes` if they are more than [`LIMIT`].
pub fn check_size(bytes: &[u8], name: &str) -> Result<(), Failure> {
    if bytes.len() as u64 > LIMIT {
        return Err(too_large(name));
    }
    Ok(())
}

/// `bytes` as text: UTF-8, or what a byte-order mark says.
pub fn decode(name: &str, bytes: &[u8]) -> Result<Arc<Source>, Failure> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    let advice = ENCODING_ADVICE;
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
