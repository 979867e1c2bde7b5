//! The identity of a file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// An absolute path whose folders are free of links and `..`, so that equal means the same file. It is
/// held as bytes, which hash and compare much faster than components do.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RealPath(pub(super) OsString);

impl RealPath {
    /// The entry `name` of this folder.
    pub fn join(&self, name: impl AsRef<Path>) -> Self {
        Self((**self).join(name).into())
    }

    /// The folder that holds this.
    pub fn parent(&self) -> Option<Self> {
        (**self).parent().map(|parent| Self(parent.into()))
    }

    /// The folder that holds this; for the root, itself.
    pub fn folder(&self) -> Self {
        self.parent().unwrap_or_else(|| self.clone())
    }

    /// Whether `inner` is this, or lies within it.
    pub fn holds(&self, inner: &Self) -> bool {
        inner.starts_with(&self.0)
    }

    /// The way here from `folder`, with `/` between its parts on every system.
    pub fn relative_to(&self, folder: &Self) -> String {
        let mut above = folder.ancestors().enumerate();
        let shared = above.find_map(|(up, top)| Some((up, self.strip_prefix(top).ok()?)));
        let (up, down) = shared.unwrap_or((0, self));
        let way = PathBuf::from_iter(std::iter::repeat_n("..", up)).join(down);
        way.to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/")
    }
}

impl std::ops::Deref for RealPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        self.0.as_ref()
    }
}
