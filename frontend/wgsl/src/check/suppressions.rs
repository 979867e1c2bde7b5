//! The author's requests to shadelog: `diagnostic(off, shadelog.NAME)` and `// shadelog: allow(NAME)`.

use shadelog_facts::Suppression;

use super::Checker;
use crate::arena::{Id, List};
use crate::fault::Fault;
use crate::span::Span;
use crate::syntax::ast::{Attribute, Expr, ExprKind};
use crate::syntax::trivia::{MARKER, is_line_break, skip_trivia};

impl Checker<'_> {
    /// Notes the requests among attributes that stand on the text `range`.
    pub(super) fn suppress_all(&mut self, list: List<Attribute>, range: Span) {
        for position in list.positions() {
            self.suppress(self.out.ast.item(position), range);
        }
    }

    pub(super) fn suppress(&mut self, id: Id<Attribute>, range: Span) {
        // A malformed filter is reported where it takes effect.
        if let Ok(Some((severity, rule))) = self.diagnostic_control(id)
            && let Expr {
                kind: ExprKind::Member(tool, lint),
                span,
            } = self.out.ast.exprs[rule]
            && self.out.text(tool) == "shadelog"
        {
            let lint = Span::new(span.end - self.name(lint).len() as u32, span.end);
            self.add_suppression(lint, severity, range);
        }
    }

    /// A comment after code covers its own line; one that stands alone covers the next line of code.
    pub(super) fn suppress_lines(&mut self, comments: &[Span]) {
        let mut next_line = Span::default();
        for &comment in comments {
            if !self.assume(comment) {
                self.suppress_line(comment, &mut next_line);
            }
        }
    }

    /// `next_line` is kept from one comment to the next, as a whole run of them shares it.
    fn suppress_line(&mut self, comment: Span, next_line: &mut Span) {
        let place = self.out.sources.locate(comment);
        let (text, base) = (&place.source.text, comment.start - place.span.start as u32);
        let span = |start: usize, end: usize| Span::new(base + start as u32, base + end as u32);
        let request = place
            .text()
            .split_once(MARKER)
            .map_or("", |(_, request)| request.trim_start());
        let Some((names, _)) = request
            .strip_prefix("allow(")
            .and_then(|rest| rest.split_once(')'))
        else {
            let fault = Fault::new(comment, "expected `// shadelog: allow(NAME)`");
            self.recover::<()>(Err(fault.into()));
            return;
        };
        let before = text[..place.span.start]
            .rsplit(is_line_break)
            .next()
            .unwrap_or_default();
        let range = if before.trim().is_empty() {
            if next_line.start < comment.end {
                let start =
                    skip_trivia(text, place.span.end, base, &mut Vec::new()).unwrap_or(text.len());
                let length = text[start..].find(is_line_break);
                *next_line = span(start, length.map_or(text.len(), |length| start + length));
            }
            *next_line
        } else {
            span(place.span.start - before.len(), place.span.end)
        };
        let mut start = place.span.end - request.len() + "allow(".len();
        for name in names.split(',') {
            let first = start + name.len() - name.trim_start().len();
            if !name.trim().is_empty() {
                self.add_suppression(span(first, first + name.trim().len()), "off", range);
            }
            start += name.len() + 1;
        }
    }

    fn add_suppression(&mut self, lint: Span, severity: &'static str, range: Span) {
        let [lint, range] = [lint, range].map(|span| self.out.sources.locate(span));
        self.out.suppressions.push(Suppression {
            lint,
            severity,
            range,
        });
    }
}
