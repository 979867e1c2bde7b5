//! Names that nothing declares: a slip of the author's, or something that the host adds.

use shadelog_facts::{Location, nearest};
use shadelog_source::{Remarks, contents, how_to_define};
use shadelog_wgsl::Undeclared;

use super::ProjectHost;
use crate::diagnostic::{Diagnostic, Extent, Place};
use crate::files::RealPath;
use crate::project::assembly::is_macro_like;
use crate::project::pattern_for;

/// Why a name is missing.
#[derive(Clone, Debug)]
pub(crate) enum Gap {
    /// It stands in a branch whose flags the project has not configured.
    Dormant,
    /// It is a macro of the host's, or so the program of this name suggests.
    Supplied(Option<String>),
    /// Another shader declares it, which this program may be seen to join to the shader.
    Sibling(RealPath, Option<String>),
    /// Nothing explains it.
    Unexplained,
}

/// Past this many, a shader's further unknown names are not looked into.
const MOST_GAPS: usize = 100;

impl Gap {
    /// How the notice of the gap that `name` leaves starts.
    pub(crate) fn notice(name: &str) -> String {
        format!("what depends on `{name}` is not analysed")
    }
}

impl ProjectHost<'_> {
    pub(super) fn gap(&self, name: &str) -> Undeclared {
        let log = self.log.borrow();
        let mut remarks = log.shaders.iter().map(|shader| &shader.remarks);
        if remarks.any(|it| it.is_open || it.absent.contains(name)) {
            return Undeclared::Supplied;
        }
        let known = log.gaps.get(name).cloned();
        let known = known.or((log.gaps.len() >= MOST_GAPS).then_some(Gap::Unexplained));
        drop(log);
        let gap = known.unwrap_or_else(|| {
            let gap = self.explain(name);
            self.log
                .borrow_mut()
                .gaps
                .insert(name.to_owned(), gap.clone());
            gap
        });
        match gap {
            Gap::Dormant | Gap::Supplied(_) | Gap::Sibling(_, Some(_)) => Undeclared::Supplied,
            Gap::Sibling(sibling, None) => Undeclared::Unknown(Some(format!(
                "`{}` declares it; if the host joins the two, {}",
                self.workspace.files.name(&sibling),
                self.how_to_join(&[&sibling])
            ))),
            Gap::Unexplained => Undeclared::Unknown(None),
        }
    }

    fn explain(&self, name: &str) -> Gap {
        let log = self.log.borrow();
        let remarks = || log.shaders.iter().map(|shader| &shader.remarks);
        let is_awaited =
            |it: &Remarks| it.awaited.contains(name) || (it.omits_files && !is_macro_like(name));
        if remarks().any(is_awaited) && !self.unset_flags().is_empty() {
            return Gap::Dormant;
        }
        let evidence = match self.chunks {
            None => self.workspace.evidence(self.file, name),
            Some(_) => Default::default(),
        };
        let is_misspelt = || {
            let macros = remarks()
                .flat_map(|it| &it.defines)
                .map(|(name, _)| &**name);
            let declared = log
                .shaders
                .iter()
                .flat_map(|it| contents::declared_names(it.text.text()));
            let known: Vec<_> = macros.chain(declared).collect();
            // `TILE_M` is no slip for `TILE_N`.
            let differs_within = |near: &str| {
                near.rsplit_once('_')
                    .is_none_or(|(head, _)| !name.starts_with(head))
            };
            nearest(name, known).is_some_and(differs_within)
        };
        let is_macro =
            || is_macro_like(name) && remarks().any(|it| it.has_directives) && !is_misspelt();
        match (evidence.sibling, evidence.host) {
            (Some(sibling), host @ Some(_)) => Gap::Sibling(sibling, host),
            (None, host @ Some(_)) => Gap::Supplied(host),
            _ if is_macro() => Gap::Supplied(None),
            (Some(sibling), None) => Gap::Sibling(sibling, None),
            (None, None) => Gap::Unexplained,
        }
    }

    /// The flags that directives test and that nothing in the project ever sets, in order.
    pub(crate) fn unset_flags(&self) -> Vec<(String, Location)> {
        let log = self.log.borrow();
        let tested = log.shaders.iter().flat_map(|shader| &shader.remarks.unset);
        let unset = tested.filter(|(name, _)| !self.project.config.sets(name));
        unset.cloned().collect()
    }

    /// What there is to say of all that the shader was analysed without.
    pub(crate) fn notices(&self) -> Vec<Diagnostic> {
        let log = self.log.borrow();
        let remarks = || log.shaders.iter().map(|shader| &shader.remarks);
        let skipped = remarks().flat_map(|it| it.skipped.iter().cloned());
        let mut notices: Vec<_> = skipped.map(Diagnostic::skipped).collect();
        notices.extend(log.refusals.iter().cloned());
        let mut notice = |place, name: &str, why: &str, help| {
            let reason = format!("{}: {why}", Gap::notice(name));
            notices.push(Diagnostic::not_analysed(place, Extent::Part, reason).with_help(help));
        };
        let mut lacking: Vec<_> = remarks().flat_map(|it| &it.lacking).collect();
        lacking.sort_by_key(|(name, _)| name);
        lacking.dedup_by_key(|(name, _)| name);
        for (name, at) in lacking {
            notice(
                Place::At(at.clone()),
                name,
                "it has no value",
                how_to_define(name),
            );
        }
        let siblings = log.gaps.values().filter_map(|gap| match gap {
            Gap::Sibling(sibling, Some(_)) => Some(sibling),
            _ => None,
        });
        let mut siblings: Vec<_> = siblings.collect();
        siblings.sort();
        siblings.dedup();
        for (name, gap) in &log.gaps {
            let (why, help) = match gap {
                Gap::Dormant => (
                    "it needs a flag that is not set".to_owned(),
                    "set the flags under [defines] or [flag_sets], or run `shadelog init`"
                        .to_owned(),
                ),
                Gap::Supplied(Some(host)) => {
                    (format!("`{host}` seems to supply it"), how_to_define(name))
                }
                Gap::Supplied(None) => (
                    "it seems to be a macro of the host's".to_owned(),
                    how_to_define(name),
                ),
                Gap::Sibling(sibling, Some(host)) => {
                    let sibling = self.workspace.files.name(sibling);
                    let why =
                        format!("`{sibling}` declares it, and `{host}` seems to join the two");
                    (why, self.how_to_join(&siblings))
                }
                Gap::Sibling(_, None) | Gap::Unexplained => continue,
            };
            let first_use = log.shaders.iter().find_map(|shader| {
                let (at, _) = contents::words(shader.text.text()).find(|(_, word)| word == name)?;
                Some(shader.text.locate(at..at + name.len()))
            });
            let place = Place::within(&self.workspace.files.name(self.file), first_use);
            notice(place, name, &why, help);
        }
        notices
    }

    /// Whether `finding` calls something unused that other users, or other flags, may need.
    pub(crate) fn excuses(&self, finding: &Diagnostic) -> bool {
        let Some(at) = finding
            .place
            .location()
            .filter(|_| finding.needs_all_flag_sets())
        else {
            return false;
        };
        let log = self.log.borrow();
        let is_joined = || {
            log.gaps
                .values()
                .any(|gap| !matches!(gap, Gap::Unexplained))
        };
        let is_kept = |it: &Remarks| it.is_open || it.kept.contains(at.text()) || is_joined();
        log.shaders.iter().any(|it| {
            it.remarks.dormant.contains(at.text())
                || (finding.skips_libraries() && is_kept(&it.remarks))
                || it.text.borrows(at)
        })
    }

    fn how_to_join(&self, preludes: &[&RealPath]) -> String {
        let configured = self.project.config.folder.as_ref();
        let folder = configured.unwrap_or(self.workspace.files.working_folder());
        let quoted = |file: &RealPath| toml::Value::from(file.relative_to(folder)).to_string();
        let listed = self.project.config.preludes_of(self.file);
        let all: Vec<_> = listed
            .iter()
            .chain(preludes.iter().copied())
            .map(quoted)
            .collect();
        let (file, all) = (
            toml::Value::from(pattern_for(self.file, folder)),
            all.join(", "),
        );
        format!("write `{file} = [{all}]` under [preludes] in shadelog.toml")
    }
}
