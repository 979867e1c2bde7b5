//! States the text and the lines of nodes, for every front end alike.

use shadelog_facts::{Module, Node, Relation, SourceKind};

use crate::text::Lines;

/// The texts of nested nodes would otherwise take room in the square of their depth.
const LONGEST: usize = 256;

/// Adds the rows of `source_text` and `source_lines` to `module`, if a rule reads them.
pub(super) fn state(module: &mut Module) {
    let Module { facts, origin, .. } = module;
    if !(facts.wants(Relation::SourceText) || facts.wants(Relation::SourceLines)) {
        return;
    }
    let mut lines = Lines::default();
    for node in (0..facts.node_count() as u32).map(Node) {
        if let Some(from) = origin.compiled_from(node) {
            facts.source_lines(node, from.line as i32, from.line as i32);
            if let Some(at) = from.text {
                let text = facts.symbol(&on_one_line(at.text()));
                facts.source_text(node, text);
            }
            continue;
        }
        let written = origin.extent(node);
        let Some(at) = written.filter(|at| at.source.kind == SourceKind::Written) else {
            continue;
        };
        let (index, span) = (lines.index(&at.source), &at.span);
        let line = |offset| index.line(offset) as i32 + 1;
        let last = span.end.saturating_sub(1).max(span.start);
        facts.source_lines(node, line(span.start), line(last));
        if facts.wants(Relation::SourceText) {
            let text = facts.symbol(&on_one_line(at.text()));
            facts.source_text(node, text);
        }
    }
}

fn on_one_line(text: &str) -> String {
    let mut line = String::new();
    for word in text.split_whitespace() {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
        if line.len() > LONGEST {
            line.truncate(line.floor_char_boundary(LONGEST));
            return line + "…";
        }
    }
    line
}
