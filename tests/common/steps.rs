//! Counts the steps of a lint, for the tests of growth.

use shadelog_facts::Source;
use shadelog_rules::{Analysis, Detail, Rules};

use crate::Alone;

/// How many findings `lint` has in `text`, and the steps that they take with their stories.
pub fn findings_and_steps(rules: &Rules, lint: &str, text: String) -> (usize, u64) {
    let lint = rules.lint(lint).unwrap();
    let selection = rules.select([lint.id()]);
    let module = shadelog_wgsl::lower(&Source::written("main", text), &Alone, selection.wanted());
    let mut analysis = Analysis::new(rules, &selection, module.ok().unwrap());
    analysis.database_mut().record_costs();
    let findings = analysis.findings(lint).unwrap();
    for finding in &findings {
        analysis.story(finding.fact, Detail::All).unwrap();
    }
    let costs = analysis.database().costs();
    (findings.len(), costs.map(|(_, cost)| cost.work).sum())
}
