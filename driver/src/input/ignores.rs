//! What git, and tools like it, are told to pass over.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::files::{FileSystem, RealPath, read};

/// The patterns that hold in one folder. Each list has the strongest last.
#[derive(Clone)]
pub struct Ignores {
    /// Those of `.ignore` files, which override git's.
    plain: Vec<Arc<Gitignore>>,
    git: Vec<Arc<Gitignore>>,
    user: Option<Arc<Gitignore>>,
}

impl Ignores {
    /// The patterns that the folders around `folder` hand down to it.
    pub fn above(system: &dyn FileSystem, folder: &RealPath) -> Self {
        let user = system.user_ignore_file();
        let outermost = Self {
            plain: Vec::new(),
            git: Vec::new(),
            user: user.and_then(|file| load(system, folder, &file)),
        };
        let around: Vec<_> = folder.ancestors().skip(1).collect();
        around.into_iter().rfold(outermost, |ignores, folder| {
            ignores.within(system, folder, |name| {
                system.metadata(&folder.join(name)).is_ok()
            })
        })
    }

    /// These patterns with those of `folder`, whose entries `has` knows.
    pub fn within(
        &self,
        system: &dyn FileSystem,
        folder: &Path,
        has: impl Fn(&str) -> bool,
    ) -> Self {
        let mut inner = self.clone();
        // In a checkout, the `.gitignore` files above its top do not count.
        if has(".git") {
            let excludes = repository(system, folder).join("info/exclude");
            inner.git = Vec::from_iter(load(system, folder, &excludes));
        }
        for (name, list) in [
            (".gitignore", &mut inner.git),
            (".ignore", &mut inner.plain),
        ] {
            if has(name) {
                list.extend(load(system, folder, &folder.join(name)));
            }
        }
        inner
    }

    /// Whether `entry` is ignored. A hidden one is, unless a pattern lets it in.
    pub fn ignores(&self, entry: &Path, is_folder: bool) -> bool {
        let all = self.user.iter().chain(&self.git).chain(&self.plain);
        let mut verdicts = all.rev().map(|patterns| patterns.matched(entry, is_folder));
        match verdicts.find(|verdict| !verdict.is_none()) {
            Some(verdict) => matches!(verdict, Match::Ignore(_)),
            None => (entry.file_name()).is_some_and(|it| it.as_encoded_bytes().starts_with(b".")),
        }
    }
}

/// The git folder of the checkout at `top`. That of a submodule or a worktree lies elsewhere.
fn repository(system: &dyn FileSystem, top: &Path) -> PathBuf {
    let follow = |folder: &Path, file: &str| {
        let text = text(system, &folder.join(file))?;
        Some(folder.join(text.trim_start_matches("gitdir:").trim()))
    };
    let own = follow(top, ".git").unwrap_or_else(|| top.join(".git"));
    follow(&own, "commondir").unwrap_or(own)
}

/// The patterns in `file`, for what is in `folder`. A bad line is passed over, as git does.
fn load(system: &dyn FileSystem, folder: &Path, file: &Path) -> Option<Arc<Gitignore>> {
    let mut builder = GitignoreBuilder::new(folder);
    for line in text(system, file)?.lines() {
        _ = builder.add_line(None, line);
    }
    builder.build().ok().map(Arc::new)
}

fn text(system: &dyn FileSystem, file: &Path) -> Option<String> {
    let bytes = read::bytes(system, file, "").ok()?;
    Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
