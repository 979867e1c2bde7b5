//! Finds the inputs that the command line's paths stand for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder, WalkState};

use super::Workspace;
use crate::diagnostic::Diagnostic;
use crate::input::{Form, Input, Provenance, read};

// The paths to analyse.
#[derive(clap::Args)]
pub struct Paths {
    /// Files, folders, or `-` for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// The path that standard input stands for; its extension gives the format
    #[arg(long, value_name = "PATH")]
    stdin_name: Option<PathBuf>,

    /// Skip excluded files even where they are named
    #[arg(long)]
    force_exclude: bool,

    #[arg(skip)]
    disregard_exclusions: bool,
}

impl Paths {
    /// `paths`, with all that is in their folders whatever the configuration excludes.
    pub fn disregarding_exclusions(paths: Vec<PathBuf>) -> Self {
        Self {
            paths,
            stdin_name: None,
            force_exclude: false,
            disregard_exclusions: true,
        }
    }

    /// Each input once, in a stable order. Folders that cannot be walked go to `faults`.
    pub fn inputs(&self, workspace: &Workspace, faults: &mut Vec<Diagnostic>) -> Vec<Input> {
        let mut inputs = Vec::new();
        for path in &self.paths {
            let input = Input::named(path, self.stdin_name.as_deref());
            let excluded = || workspace.excludes(&workspace.files.locate(&input.path));
            if input.provenance == Provenance::Named && path.is_dir() {
                walk(
                    path,
                    workspace,
                    !self.disregard_exclusions,
                    &mut inputs,
                    faults,
                );
            } else if !(self.force_exclude && excluded()) {
                inputs.push(input);
            }
        }
        // Of two ways to reach a file, the more direct gives its name.
        inputs.sort_by_key(|input| input.provenance);
        let mut distinct = BTreeMap::new();
        for input in inputs {
            let file = workspace.files.locate(&input.path);
            workspace.files.christen(&file, &input.name);
            distinct.entry(file).or_insert(input);
        }
        distinct.into_values().collect()
    }
}

fn walk(
    folder: &Path,
    workspace: &Workspace,
    exclude: bool,
    inputs: &mut Vec<Input>,
    faults: &mut Vec<Diagnostic>,
) {
    // In a checkout, `.gitignore` files above its top must not count.
    let real = workspace.files.locate_folder(folder);
    let in_checkout = real.ancestors().any(|above| above.join(".git").exists());
    let (sender, receiver) = mpsc::channel();
    let visit = |entry: Result<DirEntry, ignore::Error>| {
        let entry = match entry {
            Ok(entry) if entry.depth() == 0 => return WalkState::Continue,
            Ok(entry) => entry,
            Err(error) => {
                _ = sender.send((None, unwalkable(folder, &error)));
                return WalkState::Continue;
            }
        };
        let path = entry.path().strip_prefix(".").unwrap_or(entry.path());
        // Links to files count; links to folders are not followed, so none can loop.
        if entry.file_type().is_some_and(|kind| kind.is_dir()) {
            let real = workspace.files.enter(path);
            if exclude && workspace.excludes_entry(&real, true) {
                return WalkState::Skip;
            }
        } else if Form::of(path).is_some() && is_file(&entry) {
            let file = workspace.files.locate(path);
            if !(exclude && workspace.excludes_entry(&file, false)) {
                let fault = workspace.manifest(&file.folder()).err();
                let input = Input {
                    name: path.to_string_lossy().into_owned(),
                    path: path.to_owned(),
                    provenance: Provenance::Walked,
                };
                _ = sender.send((Some(input), fault.map_or(Vec::new(), |fault| fault.0)));
            }
        }
        WalkState::Continue
    };
    let mut builder = WalkBuilder::new(folder);
    let walk = builder.require_git(in_checkout).build_parallel();
    walk.run(|| Box::new(visit));
    for (input, more) in receiver.try_iter() {
        inputs.extend(input);
        faults.extend(more);
    }
}

fn is_file(entry: &DirEntry) -> bool {
    let plain = entry.file_type().is_some_and(|kind| kind.is_file());
    plain || (entry.path_is_symlink() && entry.path().is_file())
}

/// Says which folder could not be listed. A bad line in `.gitignore` is passed over, as git does.
fn unwalkable(folder: &Path, error: &ignore::Error) -> Vec<Diagnostic> {
    match (error, error.io_error()) {
        (ignore::Error::WithPath { path, err }, _) => unwalkable(path, err),
        (_, Some(cause)) => read::unreadable(&folder.to_string_lossy(), cause).0,
        (_, None) => Vec::new(),
    }
}
