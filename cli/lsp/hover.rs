//! Words a hover, in Markdown or as plain text.

use std::fmt::Write;

use lsp_types::MarkupKind;
use shadelog_driver::session::{Hover, Uniformity};
use shadelog_driver::text::{Lines, escape, escape_lines};

/// What there is to say of a stretch of a shader.
pub fn text(hover: &Hover, kind: &MarkupKind, lines: &mut Lines) -> String {
    let is_markdown = *kind == MarkupKind::Markdown;
    let prose = |text: &str| match is_markdown {
        true => inert(&escape(text)),
        false => escape(text).into_owned(),
    };
    let mut text = escape_lines(&hover.code);
    if is_markdown {
        let longest = text.split(|it| it != '`').map(str::len).max();
        let fence = "`".repeat(longest.unwrap_or(0).max(2) + 1);
        text = format!("{fence}wgsl\n{text}\n{fence}");
    }
    let (name, bold) = (
        prose(&format!("`{}`", hover.name)),
        if is_markdown { "**" } else { "" },
    );
    let (notes, omitted) = match &hover.uniformity {
        None => return text,
        Some(Uniformity::Uniform) => {
            return format!(
                "{text}\n\n{name} is {bold}uniform{bold}: the same for all invocations."
            );
        }
        Some(Uniformity::Varying { notes, omitted }) => (notes, *omitted),
    };
    _ = writeln!(
        text,
        "\n\n{name} is {bold}not uniform{bold}: it may differ between invocations."
    );
    for (index, note) in notes.iter().enumerate() {
        if omitted > 0 && index == notes.len() / 2 {
            _ = write!(text, "\n- … {omitted} more steps");
        }
        _ = write!(text, "\n- {}", prose(&note.message));
        if let Some(cause) = note.place.location() {
            let line = lines.index(&cause.source).line(cause.span.start) + 1;
            _ = match &cause.source.name {
                same if *same == hover.at.source.name => write!(text, " (line {line})"),
                other => write!(text, " ({}, line {line})", prose(&format!("`{other}`"))),
            };
        }
    }
    text
}

/// `text`, of which Markdown takes nothing for markup but pairs of backticks.
fn inert(text: &str) -> String {
    let mut markdown = String::new();
    let mut rest = text;
    while let Some(character) = rest.chars().next() {
        let code = rest.strip_prefix('`').and_then(|after| after.find('`'));
        // Two spans that touch would be read as one.
        let length = match code.filter(|&it| it > 0 && !markdown.ends_with('`')) {
            Some(length) => length + 2,
            None => {
                markdown.extend("\\`*_[]<>&~".contains(character).then_some('\\'));
                character.len_utf8()
            }
        };
        markdown += &rest[..length];
        rest = &rest[length..];
    }
    markdown
}
