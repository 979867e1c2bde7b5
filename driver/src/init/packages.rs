//! Finds the folders of the packages that WESL imports name.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;
use std::sync::Arc;

use shadelog_facts::Source;
use shadelog_source::contents;

use super::Plan;
use crate::files::RealPath;
use crate::project::Workspace;

pub(super) fn find(workspace: &Workspace, shaders: &[(RealPath, Arc<Source>)], plan: &mut Plan) {
    let mut wanted: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    // The modules and folders of modules that each folder holds.
    let mut offered: BTreeMap<RealPath, BTreeSet<String>> = BTreeMap::new();
    for (file, source) in shaders {
        let manifest = workspace.manifest(&file.folder()).ok().flatten();
        for (package, below) in contents::imported_packages(&source.text) {
            let is_listed = manifest
                .as_ref()
                .is_some_and(|it| it.has_folder_for(package));
            if !is_listed && !matches!(package, "package" | "super" | "constants") {
                wanted.entry(package).or_default().extend(below);
            }
        }
        let steps = successors(Some(file.clone()), RealPath::parent);
        for step in steps.take_while(|step| *step != plan.folder) {
            let name = step.file_stem().unwrap_or_default().to_string_lossy();
            offered
                .entry(step.folder())
                .or_default()
                .insert(name.into_owned());
        }
    }
    for (package, modules) in wanted {
        let is_namesake = |folder: &RealPath| {
            let mut parts = folder.components().rev().take(3);
            parts.any(|part| part.as_os_str().to_string_lossy().replace('-', "_") == package)
        };
        let scored = offered.iter().filter_map(|(folder, names)| {
            let hits = modules
                .iter()
                .filter(|module| names.contains(**module))
                .count();
            let is_named = is_namesake(folder);
            // One module of a common name, in a folder of another name, shows nothing.
            let fits = match is_named {
                true => hits > 0 || names.contains("package"),
                false => hits == modules.len() && hits > 1,
            };
            fits.then_some(((is_named, hits), folder))
        });
        match scored.rev().max_by_key(|&(score, _)| score) {
            Some((_, root)) => _ = plan.packages.insert(package.to_owned(), root.clone()),
            None => _ = plan.absent_packages.insert(package.to_owned()),
        }
    }
}
