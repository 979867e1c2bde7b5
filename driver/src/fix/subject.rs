//! Fixes a text with the rest of its project as it stands.

use std::sync::Arc;

use shadelog_facts::{Fix, Safety, Source};

use super::rounds::{Candidate, Fixed, State, to_fixpoint};
use crate::analysis::{Aim, Subject, Timings, merge};
use crate::baseline::Baseline;
use crate::diagnostic::Diagnostic;
use crate::files::RealPath;
use crate::input::Document;
use crate::project::Workspace;

impl Subject<'_> {
    /// Its text with every fix of at `most` this risk that passes its check, unless nothing changes.
    pub fn fixed(&self, most: Safety) -> Option<Fixed> {
        (self.workspace).find_readers([&self.file], |file| *file == self.file);
        self.fixed_where(most, |_| true)
    }

    /// The same, with only the fixes of the findings that are `chosen`.
    pub fn fixed_where(&self, most: Safety, chosen: impl Fn(&Diagnostic) -> bool) -> Option<Fixed> {
        let (workspace, source) = (self.workspace, self.document.shader_text()?);
        let path = self.project.config.baseline.as_ref();
        let baseline = path.map(|path| Baseline::read(path, &workspace.files));
        let baseline = baseline.transpose().ok()?.unwrap_or_default();
        to_fixpoint(Arc::clone(source), most, &mut |text| {
            let mut found = workspace.findings_with(&self.file, text, &[], &baseline);
            (found.iter_mut().filter(|it| !chosen(it))).for_each(|it| it.fixes.clear());
            found
        })
    }

    /// Whether `fix`, which is one of `finding` in this text, passes its check.
    pub fn confirms(&self, finding: &Diagnostic, fix: &Fix) -> bool {
        let analyse = &mut |text: &_| {
            (self.workspace).findings_with(&self.file, text, &[], &Baseline::default())
        };
        let is_own = |source: &&Arc<Source>| **source == fix.edits[0].at.source;
        let Some(source) = self.document.shader_text().filter(is_own).cloned() else {
            return false;
        };
        let found = analyse(&source);
        let findings = Vec::from_iter(found.iter().position(|it| it.key() == finding.key()));
        let state = State { source, found };
        (state.attempt(&[Candidate { fix, findings }], analyse)).is_some()
    }
}

impl Workspace {
    /// The findings of `text` as the file `file`, and of the shaders that are its `readers`. They
    /// take in all that can veto a fix, but only those that are reported have fixes.
    pub(super) fn findings_with(
        &self,
        file: &RealPath,
        text: &Arc<Source>,
        readers: &[RealPath],
        baseline: &Baseline,
    ) -> Vec<Diagnostic> {
        let others = readers.iter().map(|it| (it, self.files.text(it)));
        let mut all = Vec::new();
        for (file, text) in [(file, Ok(Arc::clone(text)))].into_iter().chain(others) {
            let open = |text| Subject::new(self, file.clone(), Document::of_text(file, text));
            all.extend(match text.and_then(open) {
                Ok(subject) => subject.findings_to_check(),
                Err(failure) => failure.0,
            });
        }
        all.retain(|one| !self.is_moot(one));
        let mut all = merge(all);
        if !baseline.is_empty() {
            let mut new = all.clone();
            baseline.subtract(&mut new, &[], &self.files);
            let mut new = new.iter().peekable();
            for one in &mut all {
                if new.next_if(|it| it.key() == one.key()).is_none() {
                    one.fixes.clear();
                }
            }
        }
        all
    }

    /// Reads the shaders in the projects of `files` that may import others, unless they are
    /// `known`, so that a fix cannot break one that the run was not given.
    pub(super) fn find_readers<'a>(
        &self,
        files: impl IntoIterator<Item = &'a RealPath>,
        is_known: impl Fn(&RealPath) -> bool,
    ) {
        let tops = std::collections::BTreeSet::from_iter(files.into_iter().map(|it| self.top(it)));
        for top in tops {
            let survey = self.survey_of(&top);
            let others = survey.shaders.iter().filter(|file| !is_known(file));
            others.for_each(|file| _ = self.follow_imports(file));
        }
    }

    fn follow_imports(&self, file: &RealPath) -> Option<()> {
        let text = self.files.text(file).ok()?;
        let may_import = ["#", "::"].iter().any(|it| text.text.contains(it));
        let subject = Subject::new(self, file.clone(), Document::Wgsl(text)).ok()?;
        if may_import || !subject.project.config.preludes_of(file).is_empty() {
            let wanted = self.ruleset(&subject.project).ok()?.selection.wanted();
            _ = subject.shielded(|| subject.lower_at(None, wanted));
        }
        Some(())
    }
}

impl Subject<'_> {
    fn findings_to_check(mut self) -> Vec<Diagnostic> {
        self.aim = Aim::CheckFix;
        let mut found = self.diagnostics(None, &Timings::default());
        if let Ok(ruleset) = self.workspace.ruleset(&self.project) {
            let enabled = Vec::from_iter(ruleset.enabled().map(|(lint, _)| lint.name()));
            let is_off = |it: &&mut Diagnostic| it.lint.is_some() && !enabled.contains(&&*it.rule);
            (found.iter_mut().filter(is_off)).for_each(|it| it.fixes.clear());
        }
        found
    }
}
