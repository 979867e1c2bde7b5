//! From the changes that rules ask for to changes of the text, in the author's layout.

mod code;
mod extent;
mod grouping;
mod layout;

use shadelog_facts::{Change, Fragment, Location, Node, Nodes, Patch, Splice, Target};

use crate::check::program::Program;
use crate::lower::nodes;
use crate::span::Span;
use code::{Code, Margin};
use extent::Shape;
pub(crate) use extent::Surroundings;
use grouping::would_join;

/// A module's text, by its nodes.
pub(crate) struct Editor<'a> {
    pub program: &'a Program,
    pub nodes: &'a nodes::Nodes,
    pub surroundings: &'a Surroundings,
    /// Where a finding at a node points.
    pub place: &'a dyn Fn(Node) -> Option<Span>,
    /// What a message calls a node.
    pub describe: &'a dyn Fn(Node) -> Option<String>,
}

impl Editor<'_> {
    /// What `change` does to the text, unless the grammar has no place for it.
    pub fn rewrite(&self, change: &Change) -> Option<Splice> {
        let code = Code::new(&change.code);
        match change.target {
            Target::Text(nodes) if change.code.is_empty() => self.delete(nodes),
            Target::Text(nodes) => self.replace(nodes, &code),
            Target::Name(node) => {
                let parts = code.write(self, Margin::default())?;
                Some(splice(self.name(node)?, parts))
            }
            Target::Before(node) => self.insert_before(node, &code),
            Target::After(node) => self.insert_after(node, &code),
            Target::Top(node) => self.insert_at_top(node, &code),
        }
    }

    /// `code` on one line, as a help shows it.
    pub fn spell(&self, code: &[Fragment]) -> Option<String> {
        /// Helps for nested expressions would otherwise take room in the square of their depth.
        const LONGEST_QUOTE: usize = 4096;
        let mut line = String::new();
        for part in Code::new(code).write(self, Margin::default())? {
            match part {
                Patch::New(new) => line += &new,
                Patch::Old(old) if old.span.len() > LONGEST_QUOTE => return None,
                Patch::Old(old) => {
                    let code = layout::code(&old.source.text, old.span.clone());
                    line += &Vec::from_iter(code.flat_map(str::split_whitespace)).join(" ");
                }
            }
        }
        Some(line)
    }

    /// The text that `node` would be deleted with.
    pub fn whole(&self, node: Node) -> Option<Location> {
        Some(self.extent(node)?.0)
    }

    fn delete(&self, nodes: Nodes) -> Option<Splice> {
        let (mut at, shape) = self.run(nodes)?;
        let text = &at.source.text;
        let next = layout::next_token(text, at.span.end);
        if shape == Shape::Body || is_alternative(text, next) {
            return None;
        }
        if matches!(shape, Shape::Listed | Shape::Expression(_)) && text[next..].starts_with(',') {
            at.span.end = next + 1;
        }
        let drops_comment = layout::comments(text, at.span.clone()).next().is_some();
        at.span = layout::with_its_space(text, at.span.clone());
        Some(Splice {
            drops_comment,
            ..splice(at, Vec::new())
        })
    }

    fn replace(&self, nodes: Nodes, code: &Code) -> Option<Splice> {
        let (at, shape) = self.run(nodes)?;
        let (text, margin) = (&at.source.text, margin_at(&at));
        let mut parts = code.write(self, margin)?;
        // A statement under a flag must stay under it.
        let is_start =
            |part: &Patch| matches!(part, Patch::Old(old) if old.span.start == at.span.start);
        let is_conditional = at.text().starts_with("@if") || is_alternative(text, at.span.start);
        if is_conditional && shape != Shape::Attribute && !parts.iter().any(is_start) {
            return None;
        }
        match (shape, parts.last_mut()) {
            (Shape::Header, Some(Patch::New(end))) if end.ends_with(';') => _ = end.pop(),
            (Shape::Expression(id), _) if nodes.first == nodes.last => {
                let start = match parts.first()? {
                    Patch::New(new) => new,
                    Patch::Old(old) => old.text(),
                };
                if would_join(&text[..at.span.start], start)
                    || !self.slot(id).takes(code.form(self))
                {
                    parts.insert(0, Patch::New("(".to_owned()));
                    parts.push(Patch::New(")".to_owned()));
                }
            }
            _ => {}
        }
        // The comments that no quote holds go first.
        let mut quotes = Vec::from_iter(parts.iter().filter_map(|part| match part {
            Patch::Old(old) if old.source.name == at.source.name => Some(old.span.clone()),
            _ => None,
        }));
        quotes.sort_by_key(|quote| quote.start);
        let mut kept = String::new();
        for comment in layout::comments(text, at.span.clone()) {
            let before = &quotes[..quotes.partition_point(|quote| quote.start <= comment.start)];
            if before.last().is_none_or(|quote| quote.end <= comment.start) {
                kept += &text[comment.clone()].replace("\r\n", "\n");
                match text[comment].starts_with("//") {
                    true => kept.extend(["\n", margin.base]),
                    false => kept.push(' '),
                }
            }
        }
        if !kept.is_empty() {
            parts.insert(0, Patch::New(kept));
        }
        Some(splice(at, parts))
    }

    fn insert_before(&self, node: Node, code: &Code) -> Option<Splice> {
        let (at, shape) = self.outer_extent(node)?;
        let (text, start, margin) = (&at.source.text, at.span.start, margin_at(&at));
        let mut parts = code.write(self, margin)?;
        match shape {
            Shape::Header | Shape::Body => return None,
            Shape::Line if is_alternative(text, start) => return None,
            Shape::Line if layout::line_start(text, start).is_some() => {
                parts.push(Patch::New(format!("\n{}", margin.base)));
            }
            Shape::Expression(_) => {}
            _ => parts.push(Patch::New(" ".to_owned())),
        }
        Some(splice(point(&at, start), parts))
    }

    fn insert_after(&self, node: Node, code: &Code) -> Option<Splice> {
        let (at, shape) = self.outer_extent(node)?;
        let (text, margin) = (&at.source.text, margin_at(&at));
        let (offset, gap) = match (shape, layout::end_of_line(text, at.span.end)) {
            (Shape::Header | Shape::Body, _) => return None,
            _ if is_alternative(text, layout::next_token(text, at.span.end)) => return None,
            (Shape::Line, Some(end)) => (end, format!("\n{}", margin.base)),
            (Shape::Expression(_) | Shape::Listed, _) => (at.span.end, String::new()),
            _ => (at.span.end, " ".to_owned()),
        };
        let mut parts = code.write(self, margin)?;
        parts.insert(0, Patch::New(gap));
        Some(splice(point(&at, offset), parts))
    }

    fn insert_at_top(&self, node: Node, code: &Code) -> Option<Splice> {
        let Program { heads, sources, .. } = self.program;
        let within = sources.locate((self.place)(node)?);
        let text = &within.source.text;
        let mut heads = heads.iter().map(|&span| sources.locate(span));
        let last = heads.rfind(|head| head.source.name == within.source.name);
        let at = last.clone().unwrap_or_else(|| {
            let start = layout::below_heading(text);
            point(&within, start)
        });
        let margin = margin_at(&at);
        let mut parts = code.write(self, margin)?;
        if last.is_none() {
            parts.push(Patch::New(format!("\n\n{}", margin.base)));
            return Some(splice(at, parts));
        }
        parts.insert(0, Patch::New(format!("\n{}", margin.base)));
        let end = layout::end_of_line(text, at.span.end);
        Some(splice(point(&at, end.unwrap_or(at.span.end)), parts))
    }

    /// Like [`Editor::extent`], with the parentheses of an expression.
    fn outer_extent(&self, node: Node) -> Option<(Location, Shape)> {
        Some(match self.extent(node)? {
            (_, shape @ Shape::Expression(id)) => (self.parenthesized(id), shape),
            other => other,
        })
    }
}

/// Whether WESL's `@elif` or `@else` stands `at` an offset, which must follow its `@if` directly.
fn is_alternative(text: &str, at: usize) -> bool {
    text[at..].starts_with("@el")
}

fn margin_at(at: &Location) -> Margin<'_> {
    Margin {
        base: layout::indent(&at.source.text, at.span.start),
        step: layout::indent_step(&at.source.text, at.span.start),
    }
}

fn point(within: &Location, offset: usize) -> Location {
    Location {
        span: offset..offset,
        ..within.clone()
    }
}

fn splice(at: Location, parts: Vec<Patch>) -> Splice {
    Splice {
        at,
        parts,
        drops_comment: false,
    }
}
