//! How a project puts its shaders together: what an include means, who includes a file, and what its
//! programs add.

use std::collections::BTreeSet;
use std::iter::successors;
use std::path::Path;
use std::sync::Arc;

use shadelog_facts::Source;
use shadelog_source::contents;

use super::survey::{distance, strings_of};
use super::{Project, Workspace};
use crate::files::RealPath;
use crate::input::Form;

/// What the project shows of a name that a shader uses and does not declare.
#[derive(Clone, Default)]
pub(crate) struct Evidence {
    /// A shader that declares it.
    pub sibling: Option<RealPath>,
    /// The name of a program that seems to supply it.
    pub host: Option<String>,
}

impl Workspace {
    /// The file that `from` means by `name`: beside it, in a folder above it, in a package, or else
    /// anywhere in the project. The extension may be left out.
    pub(crate) fn included(
        &self,
        project: &Project,
        from: &RealPath,
        name: &str,
    ) -> Option<RealPath> {
        let files = &self.files;
        let spellings = ["", ".wgsl", ".wesl"].map(|extension| name.replace('\\', "/") + extension);
        let in_folder = |folder: RealPath, is_own: bool| {
            let each = spellings.iter().map(|it| {
                if is_own {
                    it
                } else {
                    it.trim_start_matches('/')
                }
            });
            let mut paths = each.map(|spelling| folder.join(spelling));
            paths
                .find(|path| files.is_file(path))
                .map(|it| files.locate(&it))
        };
        in_folder(from.folder(), true).or_else(|| {
            let top = self.top(from);
            let above = successors(Some(from.folder()), RealPath::parent);
            let above = above.take_while(|folder| top.holds(folder));
            let mut folders = above.chain(project.config.packages.values().cloned());
            let found = folders.find_map(|folder| in_folder(folder, false));
            found.filter(|file| file != from).or_else(|| {
                // A bundler's alias, or an asset source, may come first.
                let tails = spellings.each_ref().map(|spelling| {
                    let tail = spelling.rsplit("://").next().unwrap_or(spelling);
                    Path::new(
                        tail.trim_start_matches(['/', '@', '~'])
                            .trim_start_matches("./"),
                    )
                });
                let survey = self.survey(from);
                let fits =
                    |file: &&RealPath| *file != from && tails.iter().any(|it| file.ends_with(it));
                let fitting = survey.shaders.iter().filter(fits);
                fitting.min_by_key(|file| distance(from, file)).cloned()
            })
        })
    }

    /// The naga_oil module `name`, in the project of `from` or in one of its packages.
    pub(crate) fn module_named(
        &self,
        project: &Project,
        from: &RealPath,
        name: &str,
    ) -> Option<RealPath> {
        let packages = project.config.packages.values();
        let mut surveys = [self.top(from)].into_iter().chain(packages.cloned());
        surveys.find_map(|top| self.survey_of(&top).module(self, from, name))
    }

    /// The shaders that `file` is part of, and that are part of no other.
    pub(crate) fn wholes(&self, project: &Project, file: &RealPath) -> Vec<RealPath> {
        let survey = self.survey(file);
        let (mut seen, mut pending) = (BTreeSet::from([file.clone()]), vec![file.clone()]);
        let mut wholes = Vec::new();
        while let Some(part) = pending.pop() {
            let means_part = |(user, name): &(RealPath, String)| {
                if self.module_named(project, user, name).as_ref() != Some(&part) {
                    return self.included(project, user, name).as_ref() == Some(&part);
                }
                let texts = self.files.text(user).ok().zip(self.files.text(&part).ok());
                texts.is_some_and(|(user, part)| contents::is_pasted(&user.text, name, &part.text))
            };
            let users = survey.including(self, &part).into_iter().filter(means_part);
            let mut users: Vec<_> = users.map(|(user, _)| user).collect();
            if project.config.is_prelude(&part) {
                let has_part = |user: &&RealPath| project.config.preludes_of(user).contains(&part);
                users.extend(survey.shaders.iter().filter(has_part).cloned());
            }
            if users.is_empty() && part != *file {
                wholes.push(part);
            }
            pending.extend(users.into_iter().filter(|user| seen.insert(user.clone())));
        }
        wholes.sort();
        wholes
    }

    /// The name of a template, or of a program that holds one, that includes `file`.
    pub(crate) fn template_around(&self, file: &RealPath) -> Option<String> {
        let name = file.file_name()?.to_string_lossy();
        let templates = self.survey(file).templates(self);
        let names_it = |text: &str| occurrences(text, &name).next().is_some();
        let survey = self.survey(file);
        let in_program = || {
            let mut loaders = survey.hosts(self).iter().filter(|it| names_it(&it.text));
            loaders.find(|it| contents::template_includes(&it.text).any(names_it))
        };
        let around = templates.iter().find(|it| names_it(&it.text));
        Some(around.or_else(in_program)?.name.clone())
    }

    /// Who may supply `name` to the shader `file`.
    pub(crate) fn evidence(&self, file: &RealPath, name: &str) -> Evidence {
        /// How many folders up a sibling may be, and how many are weighed.
        const FARTHEST: usize = 2;
        const MOST_SIBLINGS: usize = 16;
        self.evidence.get(&(file.clone(), name.to_owned()), || {
            let survey = self.survey(file);
            let (hosts, requests) = (survey.hosts(self), survey.requests(self));
            let mut loaders: Vec<_> = hosts
                .iter()
                .chain(&requests)
                .filter(|host| names_file(host, file))
                .collect();
            let mut siblings = survey.declaring(self, file, name);
            siblings.truncate(MOST_SIBLINGS);
            // Files in several folders may share a name.
            let path = file.relative_to(&file.folder().folder());
            loaders.sort_by_cached_key(|host| !host.text.contains(&path));
            let joined = loaders.iter().find_map(|host| {
                let sibling = siblings.iter().find(|sibling| names_file(host, sibling))?;
                Some((Some(sibling.clone()), *host))
            });
            siblings.retain(|sibling| distance(file, sibling).0 <= FARTHEST);
            let supplier = || {
                let declares = loaders.iter().copied().find(|host| declares(host, name));
                let host = declares.or_else(|| hosts.iter().find(|host| replaces(host, name)));
                Some((None, host?))
            };
            match joined.or_else(supplier) {
                Some((sibling, host)) => Evidence {
                    sibling,
                    host: Some(host.name.clone()),
                },
                None => Evidence {
                    sibling: siblings.into_iter().next(),
                    host: None,
                },
            }
        })
    }
}

/// The offsets at which `word` stands in `text`, and is not part of a longer one.
pub(crate) fn occurrences<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> {
    let in_word = |c: char| c == '_' || c.is_alphanumeric();
    let all = memchr::memmem::find_iter(text.as_bytes(), word);
    all.filter(move |&at| {
        !text[..at].ends_with(in_word) && !text[at + word.len()..].starts_with(in_word)
    })
}

/// Whether a name is written as macros are.
pub(crate) fn is_macro_like(name: &str) -> bool {
    name.len() > 1 && name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
}

/// Whether `host` has the name of `file`, which may lack its extension in a list or a string.
fn names_file(host: &Source, file: &RealPath) -> bool {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let is_list = Form::of(host.name.as_ref()) == Some(Form::Wgsl);
    occurrences(&host.text, &stem).any(|at| {
        let (before, after) = (&host.text[..at], &host.text[at + stem.len()..]);
        let is_quoted = before.ends_with(['"', '\'', '/']) && after.starts_with(['"', '\'']);
        is_list
            || after.starts_with(".wgsl")
            || after.starts_with(".wesl")
            || (is_quoted && host.text.contains(".wgsl"))
    })
}

/// Whether a string of `host` declares `name`.
fn declares(host: &Arc<Source>, name: &str) -> bool {
    const KEYWORDS: [&str; 7] = ["const", "override", "alias", "struct", "fn", "#define", ">"];
    let text = &host.text;
    let mut declaring = occurrences(text, name).filter(|&at| {
        KEYWORDS
            .iter()
            .any(|keyword| text[..at].trim_end().ends_with(keyword))
    });
    let Some(first) = declaring.next() else {
        return false;
    };
    let is_quoted = |at: usize| {
        text[..at]
            .rsplit('\n')
            .next()
            .is_some_and(|it| it.contains(['"', '`', '\'']))
    };
    let in_chunk = || {
        let found = strings_of(host);
        let mut all = found
            .shaders
            .iter()
            .chain(found.chunks.iter().map(|(_, text)| text));
        all.any(|text| contents::declared_names(text.text()).any(|declared| declared == name))
    };
    is_quoted(first) || declaring.any(is_quoted) || in_chunk()
}

/// Whether `host` has `name` as a string or a key of its own, as it would to replace or define it.
fn replaces(host: &Source, name: &str) -> bool {
    let text = &host.text;
    occurrences(text, name).any(|at| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let is_quoted = before.ends_with(['"', '\'', '`', '/'])
            && after.starts_with(['"', '\'', '`', '/', '=']);
        let call = before.trim_end_matches(['"', '\'', '`', '/']).trim_end();
        let is_replaced = ["replace(", "replaceAll("]
            .iter()
            .any(|it| call.ends_with(it));
        let is_set = after.starts_with('=') && !name.contains(char::is_lowercase);
        is_quoted && (is_replaced || is_set || is_macro_like(name))
    })
}
