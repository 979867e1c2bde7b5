//! Finds the inputs that files and folders stand for.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use shadelog_source::strings::{SKIPPED_FOLDERS, may_hold_shader};

use super::ignores::Ignores;
use super::{Form, Input, Provenance};
use crate::diagnostic::Diagnostic;
use crate::files::{Entry, Kind, RealPath, read};
use crate::memo::lock;
use crate::project::Workspace;
use crate::workers::{self, Workers};

/// What the configuration's exclusions apply to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exclude {
    /// They are disregarded.
    Nothing,
    /// What is found in folders.
    Walked,
    /// Files that are named, too.
    All,
}

/// What a search has found.
#[derive(Clone, Default)]
pub struct Found {
    /// Each input once, in a stable order.
    pub inputs: Vec<Input>,
    /// The names of the folders that were given.
    pub folders: Vec<String>,
    /// Why some could not be searched.
    pub faults: Vec<Diagnostic>,
}

/// The files among `given`, and those in its folders.
pub fn find(
    workspace: &Workspace,
    given: Vec<Input>,
    exclude: Exclude,
    workers: &dyn Workers,
) -> Found {
    let files = &workspace.files;
    let mut found = Found::default();
    let mut level = Vec::new();
    for input in given {
        if input.provenance == Provenance::Named && files.is_folder(&input.path) {
            let real = files.locate_folder(&input.path);
            let path = input.path.strip_prefix(".").unwrap_or(&input.path);
            lock(&workspace.given_folders).push(real.clone());
            level.push(Folder::top(workspace, path, real));
            found.folders.push(input.name);
        } else if !(exclude == Exclude::All && workspace.excludes(&files.locate(&input.path))) {
            found.inputs.push(input);
        }
    }
    while !level.is_empty() {
        let listed = workers::map(workers, &level, |folder| {
            folder.list(workspace, exclude, Programs::WithShaders)
        });
        level.clear();
        for (here, below) in listed {
            found.inputs.extend(here.inputs);
            found.faults.extend(here.faults);
            level.extend(below);
        }
    }

    // Of two ways to reach a file, the more direct gives its name.
    found.inputs.sort_by_key(|input| input.provenance);
    let mut distinct = BTreeMap::new();
    for input in std::mem::take(&mut found.inputs) {
        let file = files.locate(&input.path);
        files.christen(&file, &input.name);
        distinct.entry(file).or_insert(input);
    }
    found.inputs = distinct.into_values().collect();
    found
}

/// The shaders and all the programs below `top`, in order, and whether or not they are excluded.
pub(crate) fn all_below(workspace: &Workspace, top: &RealPath) -> Vec<RealPath> {
    /// A folder with more below it than this is no project.
    const MOST_FOLDERS: usize = 50_000;
    let mut pending = VecDeque::from([Folder::top(workspace, top, top.clone())]);
    let mut all = Vec::new();
    for _ in 0..MOST_FOLDERS {
        let Some(folder) = pending.pop_front() else {
            break;
        };
        let (here, below) = folder.list(workspace, Exclude::Nothing, Programs::All);
        all.extend(
            here.inputs
                .iter()
                .map(|it| workspace.files.locate(&it.path)),
        );
        pending.extend(below);
    }
    all.sort();
    all
}

/// Which files of other languages a search finds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Programs {
    All,
    WithShaders,
}

/// A folder that is yet to be listed.
struct Folder {
    /// As the user would spell it.
    path: PathBuf,
    real: RealPath,
    /// What the folders around it say.
    ignores: Ignores,
    /// Whether it holds installed packages, whose programs are not searched.
    is_installed: bool,
}

impl Folder {
    fn top(workspace: &Workspace, path: &Path, real: RealPath) -> Self {
        Self {
            ignores: Ignores::above(workspace.files.system(), &real),
            path: path.to_owned(),
            real,
            is_installed: false,
        }
    }

    /// The inputs directly in this folder, and the folders to go on with.
    fn list(
        &self,
        workspace: &Workspace,
        exclude: Exclude,
        programs: Programs,
    ) -> (Found, Vec<Self>) {
        let (files, system) = (&workspace.files, workspace.files.system());
        let (mut found, mut below) = (Found::default(), Vec::new());
        let entries = system.list(&self.real).unwrap_or_else(|error| {
            let name = Some(self.path.to_string_lossy()).filter(|name| !name.is_empty());
            found.faults = read::unreadable(name.as_deref().unwrap_or("."), &error).0;
            Vec::new()
        });
        let has = |name: &str| entries.iter().any(|entry| entry.name == name);
        let ignores = self.ignores.within(system, &self.real, has);
        let mut bytes = Vec::new();
        for Entry { name, kind } in &entries {
            let (is_folder, form) = (*kind == Kind::Folder, Form::of(Path::new(name)));
            let is_program = matches!(form, Some(Form::Host(_)));
            if !is_folder && (form.is_none() || (is_program && self.is_installed)) {
                continue;
            }
            let (path, real) = (self.path.join(name), self.real.join(name));
            if ignores.ignores(&real, is_folder)
                || (exclude != Exclude::Nothing && workspace.excludes_entry(&real, is_folder))
            {
                continue;
            }
            // Links to files count; links to folders are not followed, so none can loop.
            let leads_to_file = || system.metadata(&real).is_ok_and(|it| it.kind == Kind::File);
            if is_folder {
                below.push(Self {
                    real: files.enter(&path),
                    path,
                    ignores: ignores.clone(),
                    is_installed: self.is_installed || SKIPPED_FOLDERS.iter().any(|it| name == it),
                });
            } else if *kind == Kind::File || leads_to_file() {
                // Most programs hold no shader, and cost only this reading.
                bytes.clear();
                let is_unrelated = is_program
                    && programs == Programs::WithShaders
                    && system.read(&real, read::LIMIT, &mut bytes).is_ok()
                    && !may_hold_shader(&bytes);
                found
                    .inputs
                    .extend((!is_unrelated).then(|| Input::at(path, Provenance::Walked)));
            }
        }
        if !found.inputs.is_empty()
            && let Err(failure) = workspace.manifest(&self.real)
        {
            found.faults.extend(failure.0);
        }
        (found, below)
    }
}
