//! All that the driver asks of a disk.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Files to read. A relative path starts at the working folder, which the empty path stands for.
pub trait FileSystem: Send + Sync {
    /// `path` made absolute and, if it exists, free of links and `..`.
    fn real_path(&self, path: &Path) -> PathBuf;

    /// What is at `path`, after any links.
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;

    /// Appends the bytes of the regular file at `path`, but no more than `most`.
    fn read(&self, path: &Path, most: u64, into: &mut Vec<u8>) -> io::Result<()>;

    /// What `folder` holds, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>>;

    /// The file of the patterns that the user has git ignore everywhere.
    fn user_ignore_file(&self) -> Option<PathBuf> {
        None
    }
}

/// What is at a path. It differs once that has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metadata {
    /// Never [`Kind::Link`].
    pub kind: Kind,
    /// In bytes.
    pub length: u64,
    /// When it was last written, if that is known.
    pub modified: Option<SystemTime>,
}

/// Something in a folder.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its name there.
    pub name: OsString,
    /// What it is itself, before any link is followed.
    pub kind: Kind,
}

/// The kinds of thing that a path can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A regular file.
    File,
    /// A folder.
    Folder,
    /// A symbolic link.
    Link,
    /// A device or a pipe, reading which may never end.
    Special,
}
