//! Writes files whole or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use shadelog_driver::diagnostic::{Diagnostic, Place};
use shadelog_driver::outcome::Failure;
use shadelog_native::Staged;

/// Files that are written beside their places, and moved there once all of them are complete.
#[derive(Default)]
pub struct Outputs(Vec<(Staged, PathBuf)>);

impl Outputs {
    /// Writes what is to become `path`, making its folder if need be.
    pub fn stage(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let staged = Staged::new(path, write).map_err(|error| unwritable(path, &error))?;
        self.0.push((staged, path.to_owned()));
        Ok(())
    }

    /// Moves every file into its place.
    pub fn commit(self) -> Result<(), Failure> {
        let commit = |(staged, path): (Staged, PathBuf)| {
            staged.commit().map_err(|error| unwritable(&path, &error))
        };
        self.0.into_iter().try_for_each(commit)
    }
}

pub fn unwritable(path: &Path, error: &io::Error) -> Failure {
    let place = Place::File(path.to_string_lossy().into_owned());
    Diagnostic::invalid(place, format!("cannot be written: {error}")).into()
}
