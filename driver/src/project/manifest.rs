//! `wesl.toml`, as the WESL specification defines it. Other tools own its other keys.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;
use shadelog_facts::Source;
use toml::Spanned;

use super::toml_file;
use crate::files::{Files, RealPath};
use crate::outcome::Failure;

/// The name of a package's manifest.
pub const FILE_NAME: &str = "wesl.toml";

/// A WESL package.
pub struct Manifest {
    folder: RealPath,
    /// The folder that `package::` stands for.
    pub root: RealPath,
    include: Option<GlobSet>,
    exclude: Option<GlobSet>,
    pub dependencies: BTreeMap<String, Dependency>,
}

/// Where a package that another one uses comes from.
pub enum Dependency {
    /// A folder with a manifest.
    Path(RealPath),
    /// Cargo or npm, under this name.
    Installed(String),
}

#[derive(Deserialize)]
struct Written {
    root: Option<Spanned<String>>,
    include: Option<Vec<Spanned<String>>>,
    exclude: Option<Vec<Spanned<String>>>,
    dependencies: Option<Dependencies>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a table of dependencies, or \"auto\"")]
enum Dependencies {
    Listed(BTreeMap<String, Listed>),
    Auto(Auto),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Auto {
    Auto,
}

#[derive(Deserialize)]
struct Listed {
    package: Option<String>,
    path: Option<String>,
}

impl Manifest {
    pub fn load(path: &RealPath, files: &Files) -> Result<Self, Failure> {
        let source = files.text(path)?;
        let written: Written = toml_file::parse(&source, &[])?;
        let folder = path.folder();
        let root = match &written.root {
            Some(root) => relative(&source, root)?,
            None => "shaders",
        };
        let listed = match written.dependencies {
            Some(Dependencies::Listed(listed)) => listed,
            Some(Dependencies::Auto(Auto::Auto)) | None => BTreeMap::new(),
        };
        let dependency = |(name, listed): (String, Listed)| {
            let origin = match listed.path {
                Some(path) => Dependency::Path(files.locate_folder(&folder.join(path))),
                None => Dependency::Installed(listed.package.unwrap_or_else(|| name.clone())),
            };
            (name, origin)
        };
        let globs = |patterns: Option<Vec<_>>| patterns.map(|list| globs(&source, &list));
        Ok(Self {
            root: files.locate_folder(&folder.join(root)),
            include: globs(written.include).transpose()?,
            exclude: globs(written.exclude).transpose()?,
            dependencies: listed.into_iter().map(dependency).collect(),
            folder,
        })
    }

    /// Whether it says where the package `name` is.
    pub fn has_folder_for(&self, name: &str) -> bool {
        matches!(self.dependencies.get(name), Some(Dependency::Path(_)))
    }

    /// Whether the package leaves out the shader `file`. `include` speaks only of those in `root`.
    pub fn leaves_out(&self, file: &RealPath) -> bool {
        let inner = file.strip_prefix(&*self.folder).unwrap_or(file);
        let matches = |set: &Option<GlobSet>| set.as_ref().map(|set| set.is_match(inner));
        matches(&self.exclude) == Some(true)
            || (self.root.holds(file) && matches(&self.include) == Some(false))
    }
}

fn globs(source: &Arc<Source>, patterns: &[Spanned<String>]) -> Result<GlobSet, Failure> {
    let mut set = GlobSetBuilder::new();
    for written in patterns {
        let pattern = relative(source, written)?;
        let mut segments: Vec<_> = pattern.split('/').collect();
        segments.retain(|segment| !matches!(*segment, "" | "."));
        // A last segment with neither an extension nor a wildcard names a folder.
        let names_files = |last: &&str| last.contains(['*', '?']) || last.rfind('.') > Some(0);
        if !segments.last().is_some_and(names_files) {
            segments.push("**");
        }
        // Only `*` and `?` are special in a manifest.
        let literal = |c| match c {
            '[' | ']' | '{' | '}' => format!("[{c}]"),
            _ => c.to_string(),
        };
        let glob: String = segments.join("/").chars().map(literal).collect();
        let built = GlobBuilder::new(&glob).literal_separator(true).build();
        set.add(built.map_err(|error| toml_file::invalid(source, written, error.to_string()))?);
    }
    let refuse = |error| Failure::message(format!("{}: {error}", source.name));
    set.build().map_err(refuse)
}

fn relative<'a>(source: &Arc<Source>, path: &'a Spanned<String>) -> Result<&'a str, Failure> {
    if Path::new(path.get_ref()).has_root() {
        let message = format!("paths in {FILE_NAME} must be relative");
        return Err(toml_file::invalid(source, path, message).into());
    }
    Ok(path.get_ref())
}
