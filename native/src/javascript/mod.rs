//! The machine, from the JavaScript that runs this as WebAssembly.

mod host;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use shadelog_driver::files::{Entry, FileSystem, Kind, Metadata};
pub use shadelog_driver::workers::Serial as Threads;

use crate::Stream;

/// There is only the calling thread.
pub fn thread_count() -> usize {
    1
}

/// The files that JavaScript gives.
pub struct Disk;

impl Disk {
    /// The file at `path`, to be read piece by piece.
    pub fn open(&self, path: &Path) -> io::Result<impl Read + Send + use<>> {
        let bytes = host::read(&path.to_string_lossy(), f64::INFINITY)?;
        Ok(io::Cursor::new(bytes))
    }
}

impl FileSystem for Disk {
    fn real_path(&self, path: &Path) -> PathBuf {
        host::real_path(&path.to_string_lossy()).into()
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let item = host::stat(&path.to_string_lossy())?;
        Ok(Metadata {
            kind: kind(&item),
            length: item.size() as u64,
            modified: None,
        })
    }

    fn read(&self, path: &Path, most: u64, into: &mut Vec<u8>) -> io::Result<()> {
        into.extend(host::read(&path.to_string_lossy(), most as f64)?);
        Ok(())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let entry = |item: &host::Item| Entry {
            name: item.name().into(),
            kind: kind(item),
        };
        let items = host::list(&folder.to_string_lossy())?;
        Ok(items.iter().map(entry).collect())
    }

    fn user_ignore_file(&self) -> Option<PathBuf> {
        host::user_ignore_file().map(PathBuf::from)
    }
}

fn kind(item: &host::Item) -> Kind {
    match &*item.kind() {
        "file" => Kind::File,
        "folder" => Kind::Folder,
        "link" => Kind::Link,
        _ => Kind::Special,
    }
}

/// A file that is written beside its place, and removed unless it is moved there.
pub struct Staged(host::Draft);

impl Staged {
    /// Writes what is to become `path`, making its folder if need be.
    pub fn new(
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        Ok(Self(host::stage(&path.to_string_lossy(), &bytes)?))
    }

    /// Moves the file into its place.
    pub fn commit(self) -> io::Result<()> {
        Ok(self.0.commit(true)?)
    }

    /// The same, but fails if anything is there.
    pub fn commit_new(self) -> io::Result<()> {
        Ok(self.0.commit(false)?)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        self.0.discard();
    }
}

impl Stream {
    /// The stream, for the caller alone.
    pub fn writer(self) -> Box<dyn Write> {
        Box::new(self)
    }

    /// Whether it goes to a terminal.
    pub fn is_terminal(self) -> bool {
        host::is_terminal(self as u8)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        host::write(*self as u8, bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Standard input.
pub fn stdin() -> impl Read + Send {
    Input
}

struct Input;

impl Read for Input {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        Ok(host::read_input(into)?)
    }
}

/// The value of an environment variable.
pub fn variable(name: &str) -> Option<String> {
    host::variable(name)
}

/// Gives up `value` as a command ends. The instance goes on to the next one, so it is dropped.
pub fn leave<T>(value: T) {
    drop(value);
}
