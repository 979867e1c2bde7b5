//! Says whether the expression under the cursor is uniform and, if not, why.

use std::fmt::Write;
use std::sync::Arc;

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};
use shadelog_driver::analysis::Subject;
use shadelog_driver::outcome::Failure;
use shadelog_driver::session::DETAIL;
use shadelog_driver::text::Lines;
use shadelog_driver::text::escape;
use shadelog_facts::{InputError, Location, Node, Source};
use shadelog_rules::{Analysis, Fact, RelationId, Rules};

use super::convert;

/// The hover at `position` in `source`, the text of `subject`.
pub fn at(
    subject: &Subject,
    source: &Arc<Source>,
    position: Position,
    kind: MarkupKind,
) -> Result<Option<Hover>, Failure> {
    let mut lines = Lines::default();
    let (line, column) = (position.line as usize, position.character as usize);
    let Some(offset) = lines.index(source).utf16_offset(line, column) else {
        return Ok(None);
    };
    let rules = Rules::built_in();
    let relations = ["expression", "uniform", "non_uniform"].map(|name| {
        let relation = rules.built_in_relation(name);
        relation.expect("the library declares it").id()
    });
    let selection = rules.select(relations);
    let module = subject.lower_at(Some(offset..offset), selection.wanted())?;
    let mut analysis = Analysis::new(&rules, &selection, module);
    let found = verdict(&mut analysis, relations, source, offset, &kind, &mut lines);
    let found = found.map_err(|error| Failure::refusal(&source.name, vec![*error]))?;
    Ok(found.map(|(value, at)| Hover {
        contents: HoverContents::Markup(MarkupContent { kind, value }),
        range: Some(convert::range(lines.index(source), &at.span)),
    }))
}

/// What there is to say of the smallest expression around `offset`, and its place.
fn verdict(
    analysis: &mut Analysis,
    [expression, uniform, non_uniform]: [RelationId; 3],
    source: &Source,
    offset: usize,
    kind: &MarkupKind,
    lines: &mut Lines,
) -> Result<Option<(String, Location)>, Box<InputError>> {
    let nodes: Vec<_> = analysis
        .rows(expression)?
        .map(|(_, row)| Node(row[0]))
        .collect();
    let module = analysis.module();
    let located = nodes
        .into_iter()
        .filter_map(|node| Some((node, module.locate(node)?)));
    let around =
        located.filter(|(_, at)| at.span.contains(&offset) && at.source.name == source.name);
    let Some((node, at)) = around.min_by_key(|(_, at)| at.span.len()) else {
        return Ok(None);
    };
    let bold = match kind {
        MarkupKind::Markdown => "**",
        MarkupKind::PlainText => "",
    };
    let name = escape(&module.describe(node)).into_owned();

    let Some(fact) = row_about(analysis, non_uniform, node)? else {
        let text = format!("`{name}` is {bold}uniform{bold}: the same for all invocations.");
        return Ok(row_about(analysis, uniform, node)?.map(|_| (text, at)));
    };
    let mut text =
        format!("`{name}` is {bold}not uniform{bold}: it may differ between invocations.\n");
    let story = analysis.story(fact, DETAIL)?;
    for (index, note) in story.notes.iter().enumerate() {
        if story.omitted > 0 && index == story.notes.len() / 2 {
            _ = write!(text, "\n- … {} more steps", story.omitted);
        }
        _ = write!(text, "\n- {}", escape(&note.message));
        if let Some(cause) = analysis.module().locate(note.at) {
            let line = lines.index(&cause.source).line(cause.span.start) + 1;
            _ = match &cause.source.name {
                same if *same == source.name => write!(text, " (line {line})"),
                other => write!(text, " (`{}`, line {line})", escape(other)),
            };
        }
    }
    Ok(Some((text, at)))
}

fn row_about(
    analysis: &mut Analysis,
    relation: RelationId,
    node: Node,
) -> Result<Option<Fact>, Box<InputError>> {
    let mut rows = analysis.rows(relation)?;
    Ok(rows.find(|(_, row)| row[0] == node.0).map(|(fact, _)| fact))
}
