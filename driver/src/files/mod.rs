//! The files of one run: one identity and one name for each, however it is reached.

pub mod read;
mod real_path;
mod shader_sources;
mod system;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

pub use real_path::RealPath;
use shadelog_facts::Source;
use shadelog_spirv::SourceFiles;
pub use system::{Entry, FileSystem, Kind, Metadata};

use crate::memo::{Memo, lock};
use crate::outcome::Failure;

/// Names, finds and reads the files around the inputs: configuration, rules and imported modules.
pub struct Files {
    system: Arc<dyn FileSystem>,
    folders: Memo<OsString, RealPath>,
    names: Memo<RealPath, String>,
    texts: Memo<RealPath, Result<Arc<Source>, Failure>>,
    /// What was at each path that was looked at, if anything.
    stamps: Memo<OsString, Option<Metadata>>,
    /// Texts that stand in for files, such as an editor's unsaved ones.
    buffers: HashMap<RealPath, Arc<Source>>,
    working_folder: OnceLock<RealPath>,
    /// The names of the modules that others have imported, with those others.
    imported: Mutex<HashMap<String, BTreeSet<RealPath>>>,
    /// The files that were asked about, during [`Files::watch`].
    journal: Mutex<Option<HashSet<RealPath>>>,
}

impl Files {
    /// The files of `system`, of which nothing is known yet.
    pub fn new(system: Arc<dyn FileSystem>) -> Self {
        Self {
            system,
            folders: Memo::default(),
            names: Memo::default(),
            texts: Memo::default(),
            stamps: Memo::default(),
            buffers: HashMap::new(),
            working_folder: OnceLock::new(),
            imported: Mutex::default(),
            journal: Mutex::default(),
        }
    }

    /// The file system itself, for what need be neither remembered nor watched.
    pub fn system(&self) -> &dyn FileSystem {
        &*self.system
    }

    /// What finds the sources of SPIR-V modules, once a finding needs them.
    pub fn shader_sources(&self) -> Box<dyn SourceFiles> {
        Box::new(shader_sources::ShaderSources(Arc::clone(&self.system)))
    }

    /// The identity of the file at `path`, which need not exist.
    pub fn locate(&self, path: &Path) -> RealPath {
        let folder = self.locate_folder(path.parent().unwrap_or(path));
        folder.join(path.file_name().unwrap_or_default())
    }

    /// The identity of the folder at `path`, which need not exist.
    pub fn locate_folder(&self, path: &Path) -> RealPath {
        let real = || RealPath(self.system.real_path(path).into());
        self.folders.get(path.as_os_str(), real)
    }

    /// Like [`Files::locate_folder`] for one that is no link, which spares asking the system.
    pub fn enter(&self, path: &Path) -> RealPath {
        self.folders.get(path.as_os_str(), || self.locate(path))
    }

    /// Where relative paths start.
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

    /// Whether there is a buffer for `path`, or anything there but a folder.
    pub fn is_file(&self, path: &RealPath) -> bool {
        self.buffer(path).is_some() || self.stamp(path).is_some_and(|it| it.kind != Kind::Folder)
    }

    /// Whether there is a folder at `path`.
    pub fn is_folder(&self, path: &Path) -> bool {
        self.stamp(path).is_some_and(|it| it.kind == Kind::Folder)
    }

    /// The text of the file at `path`, read once.
    pub fn text(&self, path: &RealPath) -> Result<Arc<Source>, Failure> {
        if let Some(buffer) = self.buffer(path) {
            return Ok(Arc::clone(buffer));
        }
        self.stamp(path);
        let read = || read::text(self.system(), path, &self.name(path));
        self.texts.get(path, read)
    }

    /// Notes that the module `reader` needs the one at `path`.
    pub fn mark_imported(&self, path: &RealPath, reader: &RealPath) {
        let name = self.name(path);
        let mut imported = lock(&self.imported);
        imported.entry(name).or_default().insert(reader.clone());
    }

    /// The modules that have needed the one at `path`, at any remove.
    pub(crate) fn readers(&self, path: &RealPath) -> Vec<RealPath> {
        let name = self.name(path);
        Vec::from_iter(
            lock(&self.imported)
                .get(&name)
                .into_iter()
                .flatten()
                .cloned(),
        )
    }

    /// Whether any module has needed another.
    pub(crate) fn has_imports(&self) -> bool {
        !lock(&self.imported).is_empty()
    }

    /// Whether another module has needed the one that diagnostics call `name`.
    pub fn is_imported(&self, name: &str) -> bool {
        lock(&self.imported).contains_key(name)
    }

    /// Lets `buffer` stand in for the file at `path`, under its own name, or else stops doing so.
    pub(crate) fn set_buffer(&mut self, path: &RealPath, buffer: Option<Arc<Source>>) {
        self.names.forget(path);
        self.texts.forget(path);
        self.stamps.forget(path.as_os_str());
        self.buffers.remove(path);
        if let Some(buffer) = buffer {
            self.christen(path, &buffer.name);
            self.buffers.insert(path.clone(), buffer);
        }
    }

    /// What `work` gives, and the files whose text or presence was asked for meanwhile.
    pub fn watch<T>(&self, work: impl FnOnce() -> T) -> (T, HashSet<RealPath>) {
        *lock(&self.journal) = Some(HashSet::new());
        let result = work();
        (result, lock(&self.journal).take().unwrap_or_default())
    }

    /// Whether anything that was looked at has since changed, appeared or gone.
    pub fn is_stale(&self) -> bool {
        self.stamps
            .any(|path, &stamp| self.system.metadata(path.as_ref()).ok() != stamp)
    }

    fn buffer(&self, path: &RealPath) -> Option<&Arc<Source>> {
        if let Some(journal) = &mut *lock(&self.journal) {
            journal.insert(path.clone());
        }
        self.buffers.get(path)
    }

    fn stamp(&self, path: &Path) -> Option<Metadata> {
        let look = || self.system.metadata(path).ok();
        self.stamps.get(path.as_os_str(), look)
    }
}
