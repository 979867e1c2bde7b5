//! What an editor can offer to do about the findings at a place.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::ops::Range;

use super::Session;
use crate::analysis::{Subject, Timings};
use crate::diagnostic::{Diagnostic, Place};
use crate::fix::{self, Edit, Safety};
use crate::input::Document;
use crate::text::LineIndex;

/// The findings that are offered actions at once. Each fix takes an analysis to confirm.
const FINDINGS: usize = 10;

/// A change that deals with a finding.
pub struct Action {
    /// What it does.
    pub title: String,
    /// How it deals with it.
    pub purpose: Purpose,
    /// The finding.
    pub finding: Diagnostic,
    /// In order, and all in one file.
    pub edits: Vec<Edit>,
}

/// How an [`Action`] deals with its finding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It mends the shader.
    Fix(Safety),
    /// It turns the lint off there.
    Allow,
}

impl Session {
    /// The actions for the findings that touch the bytes `span` of the open text `name`: the fixes
    /// that analysis confirms, and then a way to allow each.
    pub fn actions(&mut self, name: &str, span: Range<usize>) -> Vec<Action> {
        let file = self.locate(name);
        while let Some(job) = self.awaited(&file) {
            self.run(&job);
        }
        let touches = |finding: &Diagnostic| {
            let at = finding.place.location();
            at.is_some_and(|at| at.span.start <= span.end && span.start <= at.span.end)
        };
        let found = self
            .findings
            .get(&file)
            .into_iter()
            .flat_map(BTreeMap::values);
        let mut found = Vec::from_iter(found.flatten().filter(|it| touches(it)));
        found.sort_by_key(|it| it.key());
        found.dedup_by_key(|it| it.key());
        let Ok((subject, _)) = self.subject(name) else {
            return Vec::new();
        };
        let (mut actions, mut allowances) = (Vec::new(), Vec::new());
        // A keystroke's findings lack their fixes. Nor are any offered for what only another shader
        // finds in this one, as they may not suit all that import it.
        let own = LazyCell::new(|| subject.diagnostics(None, &Timings::default()));
        for finding in found.into_iter().take(FINDINGS) {
            let same = own.iter().find(|it| it.key() == finding.key());
            let fixes = same.iter().flat_map(|it| &it.fixes);
            let confirmed = fixes.filter(|fix| subject.confirms(finding, fix));
            actions.extend(confirmed.map(|fix| Action {
                title: fix.title.clone(),
                purpose: Purpose::Fix(fix.safety),
                finding: finding.clone(),
                edits: fix.edits.clone(),
            }));
            allowances.extend(self.allowance(&subject, finding));
        }
        for allowance in allowances {
            if actions.iter().all(|it| it.edits != allowance.edits) {
                actions.push(allowance);
            }
        }
        actions
    }

    /// The one edit that makes all the safe fixes of the open shader `name`, if there are any.
    pub fn fix_all(&self, name: &str) -> Option<Edit> {
        let (subject, source) = self.subject(name).ok()?;
        let (old, new) = (&source.text, subject.fixed(Safety::Safe)?.text);
        // Whole lines that stay are left alone, and with them the cursor.
        let same = |(a, b): (&str, &str)| (a == b).then_some(a.len());
        let lines = |text| str::split_inclusive(text, '\n');
        let start: usize = lines(old).zip(lines(&new)).map_while(same).sum();
        let backwards = lines(&old[start..]).rev().zip(lines(&new[start..]).rev());
        let kept: usize = backwards.map_while(same).sum();
        Some(Edit {
            at: Place::span(source, start..old.len() - kept)
                .location()?
                .clone(),
            text: new[start..new.len() - kept].to_owned(),
        })
    }

    /// A comment on a line of its own, above `finding`.
    fn allowance(&self, subject: &Subject, finding: &Diagnostic) -> Option<Action> {
        // A compiler would refuse the shader all the same.
        let at = (finding.place.location())
            .filter(|_| finding.lint.is_some() && !finding.is_refusal())?;
        let (text, index) = (&at.source.text, LineIndex::new(&at.source));
        let line = index.span(index.line(at.span.start))?;
        let indent = &text[line.start..line.end - text[line.clone()].trim_start().len()];
        let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let edits = vec![Edit {
            at: Place::span(&at.source, line.start..line.start)
                .location()?
                .clone(),
            text: format!("{indent}// shadelog: allow({}){line_break}", finding.rule),
        }];
        // The start of the line may lie outside the shader's string, or within a comment or a macro.
        let is_plain = matches!(subject.document, Document::Wgsl(_))
            && !text[line.start..at.span.start].contains("*/")
            && !text[..line.start].trim_end().ends_with('\\');
        let is_allowed = || {
            let count = |subject: &Subject| {
                let found = subject.diagnostics(None, &Timings::default());
                let of =
                    |test: &dyn Fn(&Diagnostic) -> bool| found.iter().filter(|it| test(it)).count();
                (
                    of(&|it| it.rule == finding.rule),
                    of(&|it| it.is_refusal() || it.extent.is_some()),
                )
            };
            let after = self.subject_with(&at.source.name, fix::apply(text, &edits));
            let (before, after) = (count(subject), after.as_ref().map(count));
            after.is_ok_and(|after| after.0 < before.0 && after.1 <= before.1)
        };
        (is_plain || is_allowed()).then(|| Action {
            title: format!("Allow `{}` here", finding.rule),
            purpose: Purpose::Allow,
            finding: finding.clone(),
            edits,
        })
    }
}
