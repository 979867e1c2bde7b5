//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// A file that is written beside its place, and removed unless it is moved there.
pub struct Staged(Option<(TempPath, PathBuf)>);

impl Staged {
    /// Writes what is to become `path`, making its folder if need be.
    pub fn new(
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let (file, staged) = create(path)?;
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out).and_then(|()| out.flush())?;
        Ok(staged)
    }

    /// Moves the file into its place.
    pub fn commit(self) -> io::Result<()> {
        let persist = |(staged, path): (TempPath, _)| Ok(staged.persist(path)?);
        self.0.map_or(Ok(()), persist)
    }

    /// The same, but fails if anything is there.
    pub fn commit_new(self) -> io::Result<()> {
        let persist = |(staged, path): (TempPath, _)| Ok(staged.persist_noclobber(path)?);
        self.0.map_or(Ok(()), persist)
    }
}

fn create(path: &Path) -> io::Result<(File, Staged)> {
    // A device or a pipe is written to, and a link is followed. None is replaced.
    if path.exists() && !path.is_file() {
        return Ok((File::create(path)?, Staged(None)));
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| Path::new(".").join(path));
    let folder = path.parent().unwrap_or(&path);
    // Where a file is in the way, creating the output says so better than this would.
    if !folder.exists() {
        fs::create_dir_all(folder)?;
    }
    // Created as any file is, rather than for its owner alone, or else as the one it replaces.
    let (file, staged) = tempfile::Builder::new()
        .make_in(folder, |path| File::create_new(path))?
        .into_parts();
    if let Ok(replaced) = fs::metadata(&path) {
        file.set_permissions(replaced.permissions())?;
    }
    Ok((file, Staged(Some((staged, path)))))
}
