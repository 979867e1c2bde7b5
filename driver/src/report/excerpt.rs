//! Cuts the few lines that a diagnostic shows out of its sources, so that miette never scans a
//! whole file, a very long line or a control character.

use std::ops::Range;
use std::sync::Arc;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use shadelog_facts::Location;

use crate::diagnostic::Place;
use crate::text::{Lines, escape};

/// Labels at most this many lines apart share a snippet.
const NEAR_LINES: usize = 4;
/// A line of more bytes is cut to windows around its labels.
const LONG_LINE: usize = 200;
/// The bytes kept of a label on a long line.
const WINDOW: usize = 60;
/// The bytes kept on each side of it.
const MARGIN: usize = 30;

/// A stretch of source to underline, and what to say of it.
pub struct Label<'a> {
    place: &'a Place,
    at: &'a Location,
    words: Option<String>,
}

impl<'a> Label<'a> {
    /// A label, if `place` is in a text.
    pub fn new(place: &'a Place, words: Option<String>) -> Option<Self> {
        let (from, place) = (place.compiled_from(), place.shown());
        let at = place.location()?;
        // An instruction that stands in for its source line says which that is.
        let words = match (words, from.filter(|from| from.text.is_none())) {
            (Some(words), Some(from)) => {
                Some(format!("{words} ({}:{})", escape(&from.file), from.line))
            }
            (words, _) => words,
        };
        Some(Self { place, at, words })
    }
}

/// Snippets from any number of files, laid end to end in the order in which the story meets them.
#[derive(Debug, Default)]
pub struct Excerpt {
    text: String,
    snippets: Vec<Snippet>,
}

/// Consecutive lines of one file.
#[derive(Debug)]
struct Snippet {
    address: String,
    lines: Range<usize>,
    /// Where it lies in the excerpt's text.
    span: Range<usize>,
}

/// Labels that follow each other in the story, and lie close together.
struct Group<'a> {
    /// Each label, with the line on which it starts.
    labels: Vec<(usize, &'a Label<'a>)>,
    top: usize,
    bottom: usize,
}

impl<'a> Group<'a> {
    /// Takes in `label`, if it is close enough.
    fn admit(&mut self, line: usize, label: &'a Label) -> bool {
        let near = self.top.saturating_sub(NEAR_LINES)..=self.bottom + NEAR_LINES;
        let fits =
            near.contains(&line) && Arc::ptr_eq(&self.labels[0].1.at.source, &label.at.source);
        if fits {
            self.labels.push((line, label));
            (self.top, self.bottom) = (self.top.min(line), self.bottom.max(line));
        }
        fits
    }
}

impl Excerpt {
    /// The excerpt that shows `labels`, and their spans in it.
    pub fn new(labels: &[Label], lines: &mut Lines) -> (Self, Vec<LabeledSpan>) {
        let mut groups: Vec<Group> = Vec::new();
        for label in labels {
            let line = lines.index(&label.at.source).line(label.at.span.start);
            if !groups
                .last_mut()
                .is_some_and(|last| last.admit(line, label))
            {
                groups.push(Group {
                    labels: vec![(line, label)],
                    top: line,
                    bottom: line,
                });
            }
        }
        let mut excerpt = Self::default();
        let mut spans = Vec::new();
        for group in &groups {
            excerpt.add_snippet(group, lines, &mut spans);
        }
        (excerpt, spans)
    }

    fn add_snippet(&mut self, group: &Group, lines: &mut Lines, spans: &mut Vec<LabeledSpan>) {
        let (_, first) = group.labels[0];
        let address = lines.address(first.place).unwrap_or_default();
        let source = &first.at.source;
        let index = lines.index(source);
        let with_context = |line: usize, neighbour: usize| match index.span(neighbour) {
            Some(span) if !span.is_empty() => neighbour,
            _ => line,
        };
        let Group { top, bottom, .. } = *group;
        let shown = with_context(top, top.saturating_sub(1))..with_context(bottom, bottom + 1) + 1;

        let start = self.text.len();
        for line in shown.clone() {
            let span = index.span(line).unwrap_or_default();
            let labels = group.labels.iter().filter(|&&(on, _)| on == line);
            let text = &source.text[span.clone()];
            let marks = disentangle(labels.map(|(_, label)| Mark::new(label, text, span.start)));
            self.add_line(text, marks, spans);
        }
        self.snippets.push(Snippet {
            address,
            lines: shown,
            span: start..self.text.len(),
        });
    }

    /// Copies a line. Its `marks` are in order and do not overlap.
    fn add_line(&mut self, line: &str, marks: Vec<Mark>, spans: &mut Vec<LabeledSpan>) {
        let long = line.len() > LONG_LINE;
        let last_margin = if marks.is_empty() { WINDOW } else { MARGIN };
        let crowded = marks.len() > 1;
        let mut done = 0;
        for Mark { span, words } in marks {
            // Beside another label, miette draws a stem even for a mark with no words.
            let words = words.or_else(|| crowded.then(|| "here".to_owned()));
            let after_previous = if done == 0 { 0 } else { MARGIN };
            self.add_text(&line[done..span.start], long, after_previous, MARGIN);
            let start = self.text.len();
            self.add_text(&line[span.clone()], long, WINDOW, 0);
            spans.push(LabeledSpan::new(words, start, self.text.len() - start));
            done = span.end;
        }
        self.add_text(&line[done..], long, last_margin, 0);
        // miette takes a mark at the very end of a line for one on the next.
        if spans
            .last()
            .is_some_and(|span| span.offset() == self.text.len())
        {
            self.text.push(' ');
        }
        self.text.push('\n');
    }

    /// Copies `text`, or if `cut`, only its first `head` and last `tail` bytes.
    fn add_text(&mut self, text: &str, cut: bool, head: usize, tail: usize) {
        if cut && text.len() > head + tail {
            self.text += &escape(&text[..text.floor_char_boundary(head)]);
            self.text.push('…');
            self.text += &escape(&text[text.ceil_char_boundary(text.len() - tail)..]);
        } else {
            self.text += &escape(text);
        }
    }
}

impl SourceCode for Excerpt {
    /// The whole snippet around `span`. A span across two is refused, which keeps them apart.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |snippet: &&Snippet| {
            snippet.span.contains(&span.offset()) && span.offset() + span.len() < snippet.span.end
        };
        let snippet = self.snippets.iter().find(holds);
        let snippet = snippet.ok_or(MietteError::OutOfBounds)?;
        Ok(Box::new(MietteSpanContents::new_named(
            snippet.address.clone(),
            self.text[snippet.span.clone()].as_bytes(),
            snippet.span.clone().into(),
            snippet.lines.start,
            0,
            snippet.lines.len(),
        )))
    }
}

/// The part of a label that lies on its first line, in bytes of that line.
struct Mark {
    span: Range<usize>,
    words: Option<String>,
}

impl Mark {
    fn new(label: &Label, line: &str, line_start: usize) -> Self {
        let clip = |offset: usize| (offset - line_start).min(line.len());
        Self {
            span: clip(label.at.span.start)..clip(label.at.span.end),
            words: label.words.clone(),
        }
    }

    fn add_words(&mut self, words: Option<String>) {
        let both = self.words.take().into_iter().chain(words);
        self.words = both.reduce(|first, second| first + "\n" + &second);
    }
}

/// miette cannot nest underlines. So each mark, shortest first, takes the first stretch of its
/// span that is still free, or else adds its words to the mark that is there.
fn disentangle(marks: impl Iterator<Item = Mark>) -> Vec<Mark> {
    let mut marks: Vec<_> = marks.collect();
    marks.sort_by_key(|mark| (mark.span.len(), mark.span.start));
    marks.dedup_by(|later, first| {
        let same = later.span == first.span;
        if same {
            first.add_words(later.words.take());
        }
        same
    });
    let mut laid: Vec<Mark> = Vec::new();
    for Mark { span, words } in marks {
        let mut free = span;
        let mut obstacle = None;
        for (position, other) in laid.iter().enumerate() {
            if other.span.contains(&free.start) {
                free.start = other.span.end;
                obstacle = obstacle.or(Some(position));
            } else if other.span.start > free.start {
                free.end = free.end.min(other.span.start);
            }
        }
        match obstacle {
            Some(position) if free.is_empty() => laid[position].add_words(words),
            _ => {
                laid.push(Mark { span: free, words });
                laid.sort_by_key(|mark| (mark.span.start, mark.span.end));
            }
        }
    }
    laid
}
