//! Facts that name a node by its place, as in `uniform(3:16)` or `uniform(fog.wesl:3:16)`.

use std::ops::Range;
use std::path::Path;

use shadelog_datalog::{Diagnostic, Pattern, Span, Stopped, Type};
use shadelog_facts::{Node, Relation};
use shadelog_rules::Rules;

use super::Explainer;
use crate::text::Position;

/// Each kind of node, with the facts whose column of this type lists all of that kind.
const KINDS: [(&str, Relation); 7] = [
    ("Expr", Relation::Expression),
    ("Stmt", Relation::Statement),
    ("Variable", Relation::Declaration),
    ("Function", Relation::Function),
    ("Member", Relation::Member),
    ("Type", Relation::Type),
    ("Attribute", Relation::Attribute),
];

/// A fact as it was asked.
pub(super) struct Asked<'a> {
    /// Its text with `_` for each place, padded so that nothing else moves.
    pub blanked: String,
    places: Vec<Address<'a>>,
}

/// `FILE:LINE:COLUMN`, perhaps without its file.
struct Address<'a> {
    written: Range<usize>,
    file: Option<&'a str>,
    position: Position,
}

/// The nodes that a column may hold, the likeliest first.
pub(super) struct Choice {
    pub column: usize,
    pub nodes: Vec<u32>,
}

impl<'a> Asked<'a> {
    pub fn new(fact: &'a str) -> Self {
        let (mut blanked, mut places) = (fact.to_owned(), Vec::new());
        let (mut start, mut is_quoted, mut is_escaped) = (0, false, false);
        for (end, character) in fact.char_indices() {
            is_quoted ^= character == '"' && !is_escaped;
            is_escaped = character == '\\' && is_quoted && !is_escaped;
            if !is_quoted && "(,=)".contains(character) {
                places.extend(Address::read(fact, start..end));
                start = end + 1;
            }
        }
        for Address { written, .. } in &places {
            let blank = "_".to_owned() + &" ".repeat(written.len() - 1);
            blanked.replace_range(written.clone(), &blank);
        }
        Self { blanked, places }
    }

    /// The facts that it takes to tell the nodes at its places apart.
    pub fn needs(&self, rules: &Rules) -> Vec<shadelog_rules::RelationId> {
        let is_needed = |relation| KINDS.iter().any(|&(_, listed)| listed == relation);
        let needed = rules
            .schema()
            .filter(|it| !self.places.is_empty() && is_needed(it.0));
        needed.map(|(_, id)| id).collect()
    }
}

impl<'a> Address<'a> {
    fn read(fact: &'a str, argument: Range<usize>) -> Option<Self> {
        let text = fact[argument.clone()].trim_start();
        let (start, text) = (argument.end - text.len(), text.trim_end());
        let mut parts = text.rsplitn(3, ':');
        let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        Some(Self {
            written: start..start + text.len(),
            file: parts.next(),
            position: Position { line, column },
        })
    }
}

impl Explainer<'_> {
    /// The pattern that was `asked`, and the choices for the columns that it gives places for.
    pub(super) fn read(&mut self, asked: &Asked) -> Result<(Pattern, Vec<Choice>), Stopped> {
        let (pattern, blanks) = Pattern::parse_with_blanks(&asked.blanked, self.database_mut())?;
        let columns = Vec::from_iter(self.program().relation(pattern.relation).columns());
        let choose = |address: &Address| {
            let (start, end) = (address.written.start as u32, address.written.end as u32);
            let refuse = |why: &str| {
                Diagnostic::error(
                    Span {
                        file: 0,
                        start,
                        end,
                    },
                    why,
                )
            };
            let column = blanks
                .iter()
                .find(|it| it.span.start == start)
                .map(|it| it.column);
            let is_node =
                |&at: &usize| self.analysis().is_some_and(|it| it.is_node(columns[at].of));
            let column = column.filter(is_node);
            let column = column.ok_or_else(|| refuse("only a node can be named by its place"))?;
            let of = columns[column].of;
            match self.nodes_at(address, of) {
                nodes if nodes.is_empty() => {
                    Err(refuse(&format!("there is no `{}` here", of.name()))
                        .help("a place is `LINE:COLUMN` or `FILE:LINE:COLUMN`, counted from 1"))
                }
                nodes => Ok(Choice { column, nodes }),
            }
        };
        let choices = asked.places.iter().map(choose).collect::<Result<_, _>>()?;
        Ok((pattern, choices))
    }

    /// The nodes of the type `of` that start at `address`, the longest first. If none does, those
    /// around it that start nearest to it.
    fn nodes_at(&mut self, address: &Address, of: Type) -> Vec<u32> {
        let Some(input) = self.file().map(str::to_owned) else {
            return Vec::new();
        };
        let is_meant = |file: &str| match address.file {
            Some(given) => Path::new(file).ends_with(given),
            None => file == input,
        };
        let pair = |at: Position| (at.line, at.column);
        let (wanted, mut around) = (pair(address.position), Vec::new());
        for node in self.nodes_of(of) {
            let place = self.place(Node(node));
            if place.file().is_some_and(is_meant)
                && let Some(range) = self.lines.range(&place)
                && (pair(range.start)..pair(range.end)).contains(&wanted)
            {
                around.push((pair(range.start), std::cmp::Reverse(pair(range.end)), node));
            }
        }
        around.sort_unstable();
        around.dedup();
        let nearest = around.chunk_by(|a, b| a.0 == b.0).next_back();
        nearest.into_iter().flatten().map(|it| it.2).collect()
    }

    fn nodes_of(&self, of: Type) -> Vec<u32> {
        let kind = KINDS.iter().find(|(name, _)| *name == of.name());
        let listing = kind.and_then(|(name, relation)| {
            let relation = self.rules()?.built_in_relation(relation.name())?;
            let column = relation.columns().position(|it| it.of.name() == *name)?;
            let rows = self.database().rows(relation.id());
            (rows.len() > 0).then(|| rows.map(|row| row[column]).collect())
        });
        let count = self
            .analysis()
            .map_or(0, |it| it.module().facts.node_count());
        listing.unwrap_or_else(|| (0..count as u32).collect())
    }
}
