//! Rule files that are open: their faults, and the rules that their names are sought in.

use std::sync::Arc;

use shadelog_rules::Rules;

use super::Session;
use crate::diagnostic::Diagnostic;
use crate::files::RealPath;
use crate::outcome::Failure;
use crate::project::rule_files_in;

impl Session {
    /// The rules that the open rule file `name` is a part of. While it has errors, the built-in ones.
    pub fn rules_around(&self, name: &str) -> Arc<Rules> {
        let (rules, _) = self.check_rules(&self.locate(name));
        rules.unwrap_or_else(|| Arc::new(Rules::built_in()))
    }

    /// Compiles `file` with the other rules of its project. One that no project names goes with
    /// those in its folder, as `shadelog test` takes it, unless they have errors of their own.
    pub(super) fn check_rules(&self, file: &RealPath) -> (Option<Arc<Rules>>, Vec<Diagnostic>) {
        let (workspace, files) = (&self.workspace, &self.workspace.files);
        if let Ok(project) = workspace.project(&file.folder())
            && workspace
                .rule_files(&project)
                .is_ok_and(|it| it.contains(file))
        {
            return match workspace.ruleset(&project) {
                Ok(ruleset) => (Some(Arc::clone(&ruleset.rules)), ruleset.warnings.to_vec()),
                Err(failure) => (None, failure.0),
            };
        }
        let beside = rule_files_in(files.system(), &file.folder()).unwrap_or_default();
        let beside = beside
            .iter()
            .map(|path| files.locate(path))
            .filter(|it| it != file);
        let together = Vec::from_iter(std::iter::once(file.clone()).chain(beside));
        let name = files.name(file);
        let is_here = |it: &Diagnostic| it.place.file() == Some(&name);
        let (rules, mut found) = match self.compile(&together) {
            (None, found) if !found.iter().all(is_here) => self.compile(&together[..1]),
            compiled => compiled,
        };
        found.retain(is_here);
        (rules, found)
    }

    fn compile(&self, paths: &[RealPath]) -> (Option<Arc<Rules>>, Vec<Diagnostic>) {
        let texts = Vec::from_iter(paths.iter().flat_map(|it| self.workspace.files.text(it)));
        let loaded = Rules::load(texts.iter().map(|it| (&*it.name, &*it.text)), None);
        let warnings = loaded.warnings.into_iter().map(Diagnostic::suspicious_rule);
        match loaded.rules {
            Ok(rules) => (Some(Arc::new(rules)), warnings.collect()),
            Err(errors) => (None, Failure::refusal("", errors).0),
        }
    }
}
