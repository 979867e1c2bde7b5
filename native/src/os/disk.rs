//! The files of this machine.

use std::fs::{self, File, FileType};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use shadelog_driver::files::{Entry, FileSystem, Kind, Metadata};

/// The real file system.
pub struct Disk;

impl Disk {
    /// The file at `path`, to be read piece by piece.
    pub fn open(&self, path: &Path) -> io::Result<impl Read + Send + use<>> {
        File::open(path)
    }
}

impl FileSystem for Disk {
    fn real_path(&self, path: &Path) -> PathBuf {
        let path = Path::new(".").join(path);
        let real = fs::canonicalize(&path).or_else(|_| std::path::absolute(&path));
        real.unwrap_or(path)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let metadata = fs::metadata(path)?;
        Ok(Metadata {
            kind: kind(metadata.file_type()),
            length: metadata.len(),
            modified: metadata.modified().ok(),
        })
    }

    fn read(&self, path: &Path, most: u64, into: &mut Vec<u8>) -> io::Result<()> {
        File::open(path)?.take(most).read_to_end(into).map(drop)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let entry = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            Ok(Entry {
                name: entry.file_name(),
                kind: kind(entry.file_type()?),
            })
        };
        Path::new(".").join(folder).read_dir()?.map(entry).collect()
    }

    fn user_ignore_file(&self) -> Option<PathBuf> {
        ignore::gitignore::gitconfig_excludes_path()
    }
}

fn kind(of: FileType) -> Kind {
    if of.is_file() {
        Kind::File
    } else if of.is_dir() {
        Kind::Folder
    } else if of.is_symlink() {
        Kind::Link
    } else {
        Kind::Special
    }
}
