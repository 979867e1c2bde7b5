//! Line markers, with which a preprocessor's output says where its lines came from.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::lines::{Line, Verb, lines};
use super::{Environment, MOST_INCLUDES};
use crate::tokens::Tokens;
use crate::{Builder, Mapped};

/// A file that markers name.
struct Original {
    text: Mapped,
    line_starts: Vec<usize>,
}

/// `text` without its markers, and placed in the files that they name. A line stays where it is if
/// its file cannot be read, or no longer has such a line.
pub(super) fn follow(text: &Mapped, environment: &dyn Environment) -> Mapped {
    let mut originals: FxHashMap<&str, Option<Original>> = FxHashMap::default();
    let mut out = Builder::default();
    // The file and the number of the line that is being read.
    let (mut name, mut number) = ("", 0_usize);
    for line in lines(text.text()) {
        let range = match line {
            Line::Text(range) => range,
            Line::Directive(marker) if marker.verb == Verb::Marker => {
                let mut parts = text.text()[marker.rest].split('"');
                let written = parts.next().and_then(|digits| digits.trim().parse().ok());
                number = written.map_or(number, |next: usize| next.saturating_sub(1));
                name = parts.next().unwrap_or(name);
                let is_first = originals.is_empty();
                if !name.is_empty() && originals.len() < MOST_INCLUDES {
                    originals.entry(name).or_insert_with(|| {
                        let site = text.locate(marker.whole);
                        let file = environment.original(&site.source, name)?;
                        let breaks = file.text.match_indices('\n').map(|(at, _)| at + 1);
                        let text = Mapped::of(&file);
                        Some(Original {
                            text: if is_first { text } else { text.borrowed(&site) },
                            line_starts: [0].into_iter().chain(breaks).collect(),
                        })
                    });
                }
                continue;
            }
            Line::Directive(other) => other.whole,
        };
        let original = originals.get(name).and_then(Option::as_ref);
        let mut start = range.start;
        for line in text.text()[range].split_inclusive('\n') {
            let here = start..start + line.len();
            let placed = original.and_then(|file| file.place(number, line, &mut out));
            if placed.is_none() {
                out.copy(text, here);
            }
            start += line.len();
            number = number.saturating_add(line.ends_with('\n').into());
        }
    }
    out.finish(text)
}

impl Original {
    fn line(&self, number: usize) -> Option<Range<usize>> {
        let start = *self.line_starts.get(number.checked_sub(1)?)?;
        let end = self.line_starts.get(number).copied();
        Some(start..end.unwrap_or(self.text.text().len()))
    }

    /// Adds `line`, which was made from the line `number`. The tokens that the two have in common
    /// keep their places, and the others stand for the macro that they came from.
    fn place(&self, number: usize, line: &str, out: &mut Builder) -> Option<()> {
        /// How far ahead a token is sought, and the longest line worth comparing.
        const REACH: usize = 32;
        const LONGEST: usize = 4096;
        let range = self.line(number).filter(|range| range.len() <= LONGEST)?;
        let typed: Vec<_> = Tokens::new(self.text.text(), range.clone())
            .solid()
            .collect();
        let made: Vec<_> = Tokens::all(line).solid().collect();
        if typed.is_empty() != made.is_empty() {
            return None;
        }
        let ends = typed.iter().rev().zip(made.iter().rev());
        let suffix = ends.take_while(|(a, b)| a.text == b.text).count();
        let (typed_end, made_end) = (typed.len() - suffix, made.len() - suffix);
        let (mut next, mut written) = (0, 0);
        for (index, token) in made.iter().enumerate() {
            let reach = if token.kind == crate::tokens::Kind::Word {
                REACH
            } else {
                1
            };
            let twin = match index.checked_sub(made_end) {
                Some(nth) => Some(typed_end + nth),
                None => (next..typed_end)
                    .take(reach)
                    .find(|&at| typed[at].text == token.text),
            };
            let at = typed[twin.unwrap_or(next).min(typed.len() - 1)].range();
            out.replace(&self.text, at.start..at.start, &line[written..token.start]);
            match twin {
                Some(_) => out.copy(&self.text, at),
                None => out.replace(&self.text, at, token.text),
            }
            (next, written) = (twin.map_or(next, |twin| twin + 1), token.end());
        }
        // What is left may be a comment that is addressed to shadelog.
        let rest = typed.last().map_or(range.start, |last| last.end())..range.end;
        if self.text.text()[rest.clone()] == line[written..] {
            out.copy(&self.text, rest);
        } else {
            out.replace(&self.text, rest, &line[written..]);
        }
        Some(())
    }
}
