//! The files of one run: one identity and one name for each, however it is reached.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

use shadelog_facts::Source;

use super::memo::Memo;
use crate::input::read;
use crate::outcome::Failure;

/// Names, finds and reads the files around the inputs: configuration, rules and imported modules.
#[derive(Default)]
pub struct Files {
    folders: Memo<OsString, RealPath>,
    names: Memo<RealPath, String>,
    texts: Memo<RealPath, Result<Arc<Source>, Failure>>,
    /// What was at each path that was looked at, if anything.
    stamps: Memo<OsString, Option<Stamp>>,
    /// An editor's unsaved texts, which stand in for the files.
    buffers: HashMap<RealPath, Arc<Source>>,
    working_folder: OnceLock<RealPath>,
    /// The names of the modules that another has imported.
    imported: Mutex<HashSet<String>>,
}

/// An absolute path whose folders are free of links and `..`, so that equal means the same file. It is
/// held as bytes, which hash and compare much faster than components do.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RealPath(OsString);

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    is_dir: bool,
    length: u64,
    modified: Option<SystemTime>,
}

impl Files {
    /// The identity of the file at `path`, which need not exist.
    pub fn locate(&self, path: &Path) -> RealPath {
        let folder = self.locate_folder(path.parent().unwrap_or(path));
        folder.join(path.file_name().unwrap_or_default())
    }

    /// The identity of the folder at `path`, which need not exist.
    pub fn locate_folder(&self, path: &Path) -> RealPath {
        self.folders.get(path.as_os_str(), || {
            let path = Path::new(".").join(path);
            let real = fs::canonicalize(&path).or_else(|_| std::path::absolute(&path));
            RealPath(real.unwrap_or(path).into())
        })
    }

    /// Like [`Files::locate_folder`] for one that is no link, which spares asking the system.
    pub fn enter(&self, path: &Path) -> RealPath {
        self.folders.get(path.as_os_str(), || self.locate(path))
    }

    pub fn working_folder(&self) -> &RealPath {
        let locate = || self.locate_folder(Path::new(""));
        self.working_folder.get_or_init(locate)
    }

    /// Calls the file at `path` by the `name` that the user gave, unless it has one already.
    pub fn christen(&self, path: &RealPath, name: &str) {
        self.names.get(path, || name.to_owned());
    }

    /// What diagnostics call `path`.
    pub fn name(&self, path: &RealPath) -> String {
        self.names
            .get(path, || match path.strip_prefix(&**self.working_folder()) {
                Ok(inner) if inner.as_os_str().is_empty() => ".".to_owned(),
                inner => inner.unwrap_or(path).to_string_lossy().into_owned(),
            })
    }

    pub fn is_file(&self, path: &RealPath) -> bool {
        self.buffers.contains_key(path) || self.stamp(path).is_some_and(|stamp| !stamp.is_dir)
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.stamp(path).is_some_and(|stamp| stamp.is_dir)
    }

    /// The text of the file at `path`, read once.
    pub fn text(&self, path: &RealPath) -> Result<Arc<Source>, Failure> {
        if let Some(buffer) = self.buffers.get(path) {
            return Ok(Arc::clone(buffer));
        }
        self.stamp(path);
        self.texts.get(path, || read::text(path, &self.name(path)))
    }

    /// Notes that another module needs the one at `path`.
    pub fn mark_imported(&self, path: &RealPath) {
        let name = self.name(path);
        self.imported
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(name);
    }

    pub fn is_imported(&self, name: &str) -> bool {
        self.imported
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .contains(name)
    }

    /// Lets `buffers` stand in for the files that their names are the paths of.
    pub fn set_buffers<'a>(&mut self, buffers: impl Iterator<Item = &'a Arc<Source>>) {
        let located = |buffer: &Arc<Source>| {
            let path = self.locate(buffer.name.as_ref());
            self.christen(&path, &buffer.name);
            (path, Arc::clone(buffer))
        };
        self.buffers = buffers.map(located).collect();
    }

    /// Whether anything that was looked at has since changed, appeared or gone.
    pub fn is_stale(&self) -> bool {
        self.stamps
            .any(|path, &stamp| Stamp::of(path.as_ref()) != stamp)
    }

    fn stamp(&self, path: &Path) -> Option<Stamp> {
        self.stamps.get(path.as_os_str(), || Stamp::of(path))
    }
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        Some(Self {
            is_dir: metadata.is_dir(),
            length: metadata.len(),
            modified: metadata.modified().ok(),
        })
    }
}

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

    pub fn holds(&self, inner: &Self) -> bool {
        inner.starts_with(&self.0)
    }
}

impl std::ops::Deref for RealPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        self.0.as_ref()
    }
}
