//! Finds the files of WESL's modules.

use std::iter::successors;
use std::sync::Arc;

use shadelog_facts::{Source, nearest};
use shadelog_wgsl::Anchor;

use super::ProjectHost;
use crate::files::RealPath;
use crate::outcome::Failure;
use crate::project::manifest::{self, Dependency, Manifest};
use crate::text::Lines;

const UNDECLARED_ROOT: &str =
    "; say where `package::` starts with `root` in wesl.toml, or [packages] in shadelog.toml";

impl ProjectHost<'_> {
    /// The file of the module at `path` below `anchor`, or else where it was sought.
    pub(super) fn find_module(
        &self,
        from: &Source,
        anchor: Anchor,
        path: &[&str],
    ) -> Result<RealPath, String> {
        let from = self.locate(from);
        let (candidates, advice) = match (anchor, self.declared_root(&from)?) {
            (Anchor::Named(name), _) => (files_below(&self.named(&from, name)?, path), ""),
            (Anchor::Package, Some(root)) => (files_below(&root, path), ""),
            (Anchor::Package, None) => {
                let roots = self.likely_roots(&from);
                let files = roots.flat_map(|root| files_below(&root, path));
                (files.collect(), UNDECLARED_ROOT)
            }
            (Anchor::Super(count), root) => (files_above(&from, count, root, path)?, ""),
        };
        let files = &self.workspace.files;
        match candidates.iter().find(|file| files.is_file(file)) {
            Some(file) => Ok(files.locate(file)),
            None => {
                let sought: Vec<_> = candidates.iter().take(2).map(|f| files.name(f)).collect();
                Err(format!("there is no `{}`{advice}", sought.join("` or `")))
            }
        }
    }

    /// The innermost folder around `file` that is mapped as a package or is a manifest's root.
    fn declared_root(&self, file: &RealPath) -> Result<Option<RealPath>, String> {
        let manifest = self.manifest(file)?;
        let mapped = self.project.config.packages.values();
        let roots = mapped.chain(manifest.as_deref().map(|manifest| &manifest.root));
        let around = roots.filter(|root| root.holds(file));
        Ok(around.max_by_key(|root| root.as_os_str().len()).cloned())
    }

    /// Where nothing is declared: the analysed file's folder, then those above it in the project.
    fn likely_roots(&self, file: &RealPath) -> impl Iterator<Item = RealPath> {
        let own = self.file.folder();
        let first = if own.holds(file) { own } else { file.folder() };
        let top = self.project.config.folder.as_ref();
        let top = top.unwrap_or_else(|| self.workspace.files.working_folder());
        successors(Some(first), |folder| {
            folder.parent().filter(|parent| top.holds(parent))
        })
    }

    /// The root of the package that `file` knows as `name`.
    fn named(&self, file: &RealPath, name: &str) -> Result<RealPath, String> {
        let manifest = self.manifest(file)?;
        let dependencies = manifest.as_deref().map(|manifest| &manifest.dependencies);
        let mapped = &self.project.config.packages;
        let installed = match dependencies.and_then(|listed| listed.get(name)) {
            Some(Dependency::Path(folder)) => return self.path_dependency(folder),
            Some(Dependency::Installed(installed)) => installed,
            None => name,
        };
        if let Some(root) = mapped.get(name).or_else(|| mapped.get(installed)) {
            return Ok(root.clone());
        }
        self.log.borrow_mut().packages.insert(name.to_owned());
        let listed = dependencies.into_iter().flat_map(|listed| listed.keys());
        let near = nearest(name, mapped.keys().chain(listed).map(String::as_str));
        let near = near.map_or(String::new(), |near| format!(" (did you mean `{near}`?)"));
        Err(format!(
            "neither wesl.toml nor shadelog.toml gives a folder for the package `{name}`{near}; \
             add `{name} = \"path/to/folder\"` under [packages] in shadelog.toml"
        ))
    }

    fn path_dependency(&self, folder: &RealPath) -> Result<RealPath, String> {
        let path = folder.join(manifest::FILE_NAME);
        let files = &self.workspace.files;
        match self.manifest(&path)? {
            Some(manifest) if files.is_file(&path) => Ok(manifest.root.clone()),
            _ => Err(format!("its package has no `{}`", files.name(&path))),
        }
    }

    fn manifest(&self, file: &RealPath) -> Result<Option<Arc<Manifest>>, String> {
        self.workspace.manifest(&file.folder()).map_err(in_words)
    }
}

/// The files that may hold the module at `path` below `root`, in order of preference.
fn files_below(root: &RealPath, path: &[&str]) -> Vec<RealPath> {
    let (last, folders) = path.split_last().unwrap_or((&"package", &[]));
    let folder = folders.iter().fold(root.clone(), |at, name| at.join(name));
    let file = |extension| folder.join(format!("{last}.{extension}"));
    vec![file("wesl"), file("wgsl")]
}

/// The files that may hold the module at `path` after `count` times `super::`.
fn files_above(
    from: &RealPath,
    count: usize,
    root: Option<RealPath>,
    path: &[&str],
) -> Result<Vec<RealPath>, String> {
    let inside = |folder: &RealPath| root.as_ref().is_none_or(|root| root.holds(folder));
    let is_package_module = root
        .iter()
        .any(|root| files_below(root, &[]).contains(from));
    let folder = successors(Some(from.clone()), RealPath::parent).nth(count);
    let Some(folder) = folder.filter(|folder| inside(folder) && !is_package_module) else {
        return Err("`super` leads out of the package".to_owned());
    };
    if !path.is_empty() || root.as_ref() == Some(&folder) {
        return Ok(files_below(&folder, path));
    }
    // The module of a folder is the file beside it, unless the folder is the root.
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let mut files = files_below(&folder.folder(), &[&name]);
    if root.is_none() {
        files.extend(files_below(&folder, &[]));
    }
    Ok(files)
}

/// A failure as part of a sentence.
pub(super) fn in_words(failure: Failure) -> String {
    let each = failure.0.iter().map(|fault| {
        let address = Lines::default().address(&fault.place).unwrap_or_default();
        format!("{address}: {}", fault.message)
    });
    each.collect::<Vec<_>>().join("; ")
}
