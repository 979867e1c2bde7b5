//! What lies around a shader: the project's other shaders, and the programs that load them.
//! Nothing here is read until a shader cannot be understood without it.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use shadelog_facts::Source;
use shadelog_source::{Mapped, contents, strings};

use super::Workspace;
use crate::files::{RealPath, read};
use crate::input::{self, Form};
use crate::memo::lock;

/// The files below one folder.
pub(crate) struct Survey {
    /// The WGSL and WESL files, in order.
    pub shaders: Vec<RealPath>,
    programs: Vec<RealPath>,
    /// The programs that speak of shaders.
    hosts: OnceLock<Vec<Arc<Source>>>,
    chunks: OnceLock<Index<Mapped>>,
    pub(super) contents: std::sync::Mutex<Arc<OnceLock<Contents>>>,
}

type Index<T> = FxHashMap<String, Vec<(RealPath, T)>>;

/// Which shaders have what.
#[derive(Default)]
pub(super) struct Contents {
    modules: Index<()>,
    declarations: Index<()>,
    /// By the stem of what is included, with the name as it is typed.
    includes: Index<String>,
    requests: Vec<Arc<Source>>,
    templates: Vec<Arc<Source>>,
}

/// What one shader adds to the [`Contents`].
#[derive(PartialEq)]
pub(super) struct Summary<'a> {
    module: Option<&'a str>,
    declared: Vec<&'a str>,
    included: Vec<&'a str>,
    comments: Vec<&'a str>,
    tags: Vec<&'a str>,
}

impl<'a> Summary<'a> {
    pub fn of(Source { text, .. }: &'a Source) -> Self {
        let module = contents::import_path(text);
        Self {
            module,
            // What a module declares is had by importing it.
            declared: module
                .map_or_else(|| contents::declared_names(text).collect(), |_| Vec::new()),
            included: contents::included_names(text),
            comments: contents::include_comments(text).collect(),
            tags: contents::template_includes(text).collect(),
        }
    }
}

impl Contents {
    fn add(&mut self, file: &RealPath, source: &Source) {
        let Summary {
            module,
            declared,
            included,
            comments,
            tags,
        } = Summary::of(source);
        for (index, names) in [
            (&mut self.modules, module.as_slice()),
            (&mut self.declarations, &declared),
        ] {
            for &name in names {
                index
                    .entry(name.to_owned())
                    .or_default()
                    .push((file.clone(), ()));
            }
        }
        for name in included {
            let users = self.includes.entry(stem(name).to_owned()).or_default();
            users.push((file.clone(), name.to_owned()));
        }
        if !comments.is_empty() {
            let list = format!("{}\n{}", source.name, comments.join("\n"));
            self.requests.push(Source::written(&source.name, list));
        }
        if !tags.is_empty() {
            self.templates
                .push(Source::written(&source.name, tags.join("\n")));
        }
    }
}

impl Workspace {
    /// The survey of the project that `file` is in: all below its `shadelog.toml`, or else below the
    /// top of its checkout, a folder that was given, or the working folder.
    pub(crate) fn survey(&self, file: &RealPath) -> Arc<Survey> {
        self.survey_of(&self.top(file))
    }

    pub(crate) fn survey_of(&self, top: &RealPath) -> Arc<Survey> {
        self.surveys.get(top, || {
            let (mut shaders, mut programs) = (Vec::new(), Vec::new());
            for path in input::all_below(self, top) {
                match Form::of(&path) {
                    Some(Form::Wgsl) => shaders.push(path),
                    Some(Form::Host(_)) => programs.push(path),
                    _ => {}
                }
            }
            // An editor's server then notices a new shader beside the known ones.
            shaders
                .iter()
                .for_each(|it| _ = self.files.is_folder(&it.folder()));
            let (hosts, chunks, contents) = Default::default();
            Arc::new(Survey {
                shaders,
                programs,
                hosts,
                chunks,
                contents,
            })
        })
    }

    pub(crate) fn top(&self, file: &RealPath) -> RealPath {
        let folder = file.folder();
        let project = self.project(&folder).ok();
        if let Some(configured) = project.and_then(|it| it.config.folder.clone()) {
            return configured;
        }
        let around = || std::iter::successors(Some(folder.clone()), RealPath::parent);
        let is_checkout = |at: &RealPath| self.files.system().metadata(&at.join(".git")).is_ok();
        let given = lock(&self.given_folders).clone();
        // The root of the file system is nobody's project.
        let is_working = |at: &RealPath| at == self.files.working_folder() && at.parent().is_some();
        (around().find(is_checkout))
            .or_else(|| around().filter(|at| given.contains(at)).last())
            .or_else(|| around().find(is_working))
            .unwrap_or(folder)
    }
}

impl Survey {
    /// The shader nearest to `from` whose `#define_import_path` is `name`.
    pub fn module(&self, workspace: &Workspace, from: &RealPath, name: &str) -> Option<RealPath> {
        self.read(workspace, |all| {
            Some(nearest(from, all.modules.get(name)?)?.0.clone())
        })
    }

    /// The shaders that declare `name`, the nearest to `from` first.
    pub fn declaring(&self, workspace: &Workspace, from: &RealPath, name: &str) -> Vec<RealPath> {
        let mut files: Vec<_> = self.read(workspace, |all| {
            let files = all.declarations.get(name).into_iter().flatten();
            files.map(|(file, ())| file.clone()).collect()
        });
        files.retain(|file| file != from);
        files.sort_by_cached_key(|file| distance(from, file));
        files
    }

    /// The shaders that include something with the stem of `file`, each with the name that it uses.
    pub fn including(&self, workspace: &Workspace, file: &RealPath) -> Vec<(RealPath, String)> {
        let name = file.to_string_lossy();
        self.read(workspace, |all| {
            all.includes.get(stem(&name)).cloned().unwrap_or_default()
        })
    }

    /// For each shader whose comments ask for other files: its own name, and those comments.
    pub fn requests(&self, workspace: &Workspace) -> Vec<Arc<Source>> {
        self.read(workspace, |all| all.requests.clone())
    }

    /// For each template that includes other files, the lines that do so.
    pub fn templates(&self, workspace: &Workspace) -> Vec<Arc<Source>> {
        self.read(workspace, |all| all.templates.clone())
    }

    /// The string nearest to `from` that a program has named `name`.
    pub fn chunk(&self, workspace: &Workspace, from: &RealPath, name: &str) -> Option<Mapped> {
        let chunks = self.chunks.get_or_init(|| {
            let mut chunks = Index::default();
            for host in self.hosts(workspace) {
                let file = workspace.files.locate(host.name.as_ref());
                for (name, text) in strings_of(host).chunks {
                    chunks.entry(name).or_default().push((file.clone(), text));
                }
            }
            chunks
        });
        Some(nearest(from, chunks.get(name)?)?.1.clone())
    }

    /// The programs that speak of shaders.
    pub fn hosts(&self, workspace: &Workspace) -> &[Arc<Source>] {
        const SIGNS: [&str; 3] = ["hader", "wesl", "WESL"];
        let files = &workspace.files;
        let load = |path: &RealPath| {
            let name = files.name(path);
            let bytes = read::bytes(files.system(), path, &name).ok()?;
            let has = |sign: &str| memchr::memmem::find(&bytes, sign.as_bytes()).is_some();
            let is_host = SIGNS.into_iter().any(has) || strings::may_hold_shader(&bytes);
            is_host.then(|| read::decode(&name, &bytes).ok())?
        };
        self.hosts
            .get_or_init(|| self.programs.iter().filter_map(load).collect())
    }

    fn read<T>(&self, workspace: &Workspace, look: impl FnOnce(&Contents) -> T) -> T {
        let contents = Arc::clone(&lock(&self.contents));
        look(contents.get_or_init(|| {
            let mut all = Contents::default();
            for file in &self.shaders {
                if let Ok(source) = workspace.files.text(file) {
                    all.add(file, &source);
                }
            }
            all
        }))
    }
}

/// The shaders in the strings of the program `host`.
pub(super) fn strings_of(host: &Arc<Source>) -> strings::Found {
    match Form::of(host.name.as_ref()) {
        Some(Form::Host(language)) => strings::extract(language, host),
        _ => strings::Found::default(),
    }
}

/// The last part of `path`, up to its first dot.
fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\', ':']).next().unwrap_or(path);
    name.split('.').next().unwrap_or(name)
}

fn nearest<'a, T>(from: &RealPath, all: &'a [(RealPath, T)]) -> Option<&'a (RealPath, T)> {
    all.iter().min_by_key(|(file, _)| distance(from, file))
}

/// How many folders it is up from `from`, and then down to `to`.
pub(crate) fn distance(from: &RealPath, to: &RealPath) -> (usize, usize) {
    let shared = from.components().zip(to.components());
    let shared = shared.take_while(|(a, b)| a == b).count();
    let below = |file: &RealPath| file.components().count().saturating_sub(shared + 1);
    (below(from), below(to))
}
