//! The lints that see a whole project, kept up to date. An edit summarises only what it touches.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{DETAIL, Job, Role, Session};
use crate::analysis::Timings;
use crate::analysis::across::{Contribution, Whole};
use crate::diagnostic::Diagnostic;
use crate::files::RealPath;
use crate::input::Input;
use crate::project::Project;
use crate::workers::Serial;

/// What is kept of the shaders of such projects, open or not.
#[derive(Default)]
pub(super) struct Projects {
    /// The shaders on the disk, by the folder of their project.
    saved: HashMap<RealPath, Vec<Input>>,
    /// What each shader tells its project, and the files that went into that.
    contributions: HashMap<RealPath, (Contribution, HashSet<RealPath>)>,
}

impl Projects {
    /// Drops what was made of the text of `file`.
    pub fn forget(&mut self, file: &RealPath) {
        self.contributions
            .retain(|_, (_, read)| !read.contains(file));
    }
}

impl Session {
    /// The job for the project of the shader `file`, if it has such lints.
    pub(super) fn project_job(&self, file: &RealPath) -> Option<Job> {
        let project = self.workspace.project(&file.folder()).ok()?;
        self.workspace.ruleset(&project).ok()?.across.as_ref()?;
        Some(Job::Project(project.config.folder.clone()))
    }

    /// The findings in the open shaders of the project in `folder`, and the files that they rest on.
    pub(super) fn analyse_project(
        &mut self,
        folder: Option<&RealPath>,
    ) -> (Vec<Diagnostic>, HashSet<RealPath>) {
        let mut projects = std::mem::take(&mut self.projects);
        let outcome = self.analyse_with(&mut projects, folder);
        self.projects = projects;
        outcome.unwrap_or_default()
    }

    fn analyse_with(
        &self,
        Projects {
            saved,
            contributions,
        }: &mut Projects,
        folder: Option<&RealPath>,
    ) -> Option<(Vec<Diagnostic>, HashSet<RealPath>)> {
        let (files, timings) = (&self.workspace.files, Timings::default());
        let open = self.open_shaders_in(folder);
        let (_, project) = open.first()?;
        let whole = Whole::of(&self.workspace, project, &timings)?;
        let search = || whole.others(folder, &[], &Serial);
        let saved = folder.map(|it| &*saved.entry(it.clone()).or_insert_with(search));

        let mut members = HashMap::new();
        for input in saved.into_iter().flatten() {
            members.insert(files.locate(&input.path), Some(input));
        }
        members.extend(open.iter().map(|&(file, _)| (file.clone(), None)));
        for (file, saved) in &members {
            contributions.entry(file.clone()).or_insert_with(|| {
                files.watch(|| {
                    // Asking has them watched, for new shaders in the folder too.
                    _ = (files.is_file(file), files.is_folder(&file.folder()));
                    let unsaved = || {
                        let source = &self.buffers[file].source;
                        Input::given(&source.name, source.text.clone().into_bytes())
                    };
                    whole.contribution(&saved.cloned().unwrap_or_else(unsaved))
                })
            });
        }
        let each = members
            .iter()
            .map(|(file, saved)| (&contributions[file].0, saved.is_none()));
        let found = whole.findings(each.collect(), Some(DETAIL));
        let read = members
            .keys()
            .flat_map(|file| contributions[file].1.iter().cloned());
        Some((self.less_baseline(project, found).ok()?, read.collect()))
    }

    fn open_shaders_in(&self, folder: Option<&RealPath>) -> Vec<(&RealPath, Arc<Project>)> {
        let shaders = self
            .buffers
            .iter()
            .filter(|(_, it)| it.role == Role::Shader);
        let each = shaders
            .filter_map(|(file, _)| Some((file, self.workspace.project(&file.folder()).ok()?)));
        each.filter(|(_, it)| it.config.folder.as_ref() == folder)
            .collect()
    }
}
