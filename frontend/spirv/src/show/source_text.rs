//! The lines and names of a source in a language of the C family, which is not otherwise understood.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use shadelog_facts::Source;

use super::records::Record;

/// The bytes of a line that are searched for a name or a column.
const LONGEST_LINE: usize = 1000;

pub struct SourceText {
    pub source: Arc<Source>,
    /// Each line under the number that a compiler gives it, which `#line` can set. In order of text.
    lines: Vec<(u32, Range<usize>)>,
    by_number: FxHashMap<u32, usize>,
    /// The first line that has each word outside all brackets.
    names: OnceLock<FxHashMap<String, u32>>,
}

impl SourceText {
    /// `path` is what a `#line` calls this file.
    pub fn new(source: Arc<Source>, path: &str) -> Self {
        let (mut lines, mut start, mut number, mut is_own) = (Vec::new(), 0, 1u32, true);
        for line in source.text.split_inclusive('\n') {
            if let Some((next, file)) = line_directive(line) {
                (number, is_own) = (next, file.map_or(is_own, |file| file == path));
            } else {
                let indent = line.len() - line.trim_start().len();
                let span = start + indent..start + line.trim_end().len().max(indent);
                lines.extend(is_own.then_some((number, span)));
                number = number.saturating_add(1);
            }
            start += line.len();
        }
        let numbers = lines.iter().enumerate();
        Self {
            by_number: numbers.map(|(at, &(number, _))| (number, at)).collect(),
            source,
            lines,
            names: OnceLock::new(),
        }
    }

    /// The column and the bytes that `record` stands for: the `name` that it declares, or else its
    /// columns, or else its line. A line without code shows that this is not the text that was compiled.
    pub fn stretch(&self, record: Record, name: Option<&str>) -> Option<(usize, Range<usize>)> {
        let text = &self.source.text;
        let code = self.lines[*self.by_number.get(&record.line)?].1.clone();
        let before = text[..code.start].trim_end_matches(|c: char| c != '\n' && c.is_whitespace());
        let (start, end) = (before.len(), code.end);
        let line = &text[start..text.floor_char_boundary(end.min(start + LONGEST_LINE))];
        let offset = |column: u32| {
            let (at, _) = line.char_indices().nth((column as usize).checked_sub(1)?)?;
            Some(start + at).filter(|at| code.contains(at))
        };
        let named = words(line).find(|&(_, word)| Some(word) == name);
        let span = match (named, offset(record.column)) {
            (Some((at, word)), _) => start + at..start + at + word.len(),
            // Slang marks only where a stretch starts.
            (_, Some(from)) if record.last_column.saturating_sub(record.column) > 1 => {
                from..offset(record.last_column.saturating_add(1)).unwrap_or(end)
            }
            (_, Some(from)) => from..end,
            _ => code,
        };
        (!span.is_empty()).then(|| (text[start..span.start].chars().count() + 1, span))
    }

    pub fn has_word(&self, line: u32, word: &str) -> bool {
        let code = self
            .by_number
            .get(&line)
            .map(|&at| &self.source.text[self.lines[at].1.clone()]);
        let start = code.map(|code| &code[..code.floor_char_boundary(LONGEST_LINE)]);
        start.is_some_and(|code| words(code).any(|(_, other)| other == word))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.file_scope().keys().map(String::as_str)
    }

    pub fn line_declaring(&self, name: &str) -> Option<u32> {
        self.file_scope().get(name).copied()
    }

    fn file_scope(&self) -> &FxHashMap<String, u32> {
        self.names.get_or_init(|| {
            let (mut names, mut depth, mut in_comment) = (FxHashMap::default(), 0usize, false);
            for (number, span) in &self.lines {
                let code = without_comments(&self.source.text[span.clone()], &mut in_comment);
                let code = if code.starts_with('#') { "" } else { &code };
                for piece in code.split_inclusive(['{', '(', '[', '}', ')', ']']) {
                    for (_, word) in words(piece).filter(|_| depth == 0) {
                        names.entry(word.to_owned()).or_insert(*number);
                    }
                    depth += usize::from(piece.ends_with(['{', '(', '[']));
                    depth = depth.saturating_sub(piece.ends_with(['}', ')', ']']).into());
                }
            }
            names
        })
    }
}

/// The number and the file of `#line 12 "blur.frag"`.
fn line_directive(line: &str) -> Option<(u32, Option<&str>)> {
    let rest = line.trim_start().strip_prefix('#')?;
    let rest = rest.trim_start().strip_prefix("line")?;
    let number = rest.split_whitespace().next()?.parse().ok()?;
    Some((number, rest.split('"').nth(1)))
}

/// The identifiers and numbers of `text`, each with its offset.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let pieces = text.split_inclusive(is_gap).scan(0, move |at, piece| {
        let start = std::mem::replace(at, *at + piece.len());
        Some((start, piece.trim_end_matches(is_gap)))
    });
    pieces.filter(|(_, word)| !word.is_empty())
}

fn without_comments(mut line: &str, in_comment: &mut bool) -> String {
    let mut code = String::new();
    while let Some(next) = line.chars().next() {
        let mark = if *in_comment { "*/" } else { "/*" };
        if let Some(rest) = line.strip_prefix(mark) {
            (line, *in_comment) = (rest, !*in_comment);
            code.push(' ');
        } else if !*in_comment && line.starts_with("//") {
            break;
        } else {
            code.extend((!*in_comment).then_some(next));
            line = &line[next.len_utf8()..];
        }
    }
    code
}
