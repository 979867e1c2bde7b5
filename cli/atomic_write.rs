//! Writes files whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use shadelog_driver::diagnostic::{Diagnostic, Place};
use shadelog_driver::outcome::Failure;
use tempfile::TempPath;

/// Files that are written beside their places, and moved there once all of them are complete.
#[derive(Default)]
pub struct Outputs(Vec<(TempPath, PathBuf)>);

impl Outputs {
    /// Writes what is to become `path`, making its folder if need be.
    pub fn stage(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let written = self.create(path).and_then(|file| {
            let mut out = BufWriter::with_capacity(1 << 16, file);
            write(&mut out).and_then(|()| out.flush())
        });
        written.map_err(|error| unwritable(path, &error))
    }

    /// Moves every file into its place.
    pub fn commit(self) -> Result<(), Failure> {
        let persist = |(staged, path): (TempPath, PathBuf)| {
            staged
                .persist(&path)
                .map_err(|error| unwritable(&path, &error.error))
        };
        self.0.into_iter().try_for_each(persist)
    }

    fn create(&mut self, path: &Path) -> io::Result<File> {
        // A device or a pipe is written to, and a link is followed. None is replaced.
        if path.exists() && !path.is_file() {
            return File::create(path);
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
        self.0.push((staged, path));
        Ok(file)
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    let place = Place::File(path.to_string_lossy().into_owned());
    Diagnostic::invalid(place, format!("cannot be written: {error}")).into()
}
