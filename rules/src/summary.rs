//! What each module tells its project, and the rules at work on all of that together.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shadelog_datalog::{Parcel, Relation, RelationId, Type};
use shadelog_facts::{Facts, InputError, Location, Module, Node, Origin, Suppression};

use crate::{Analysis, Lint, Places, Rules, Selection, contract, scopes};

/// The rows of one module's `@[summary]` relations, which outlive its other rows.
pub struct Summary {
    /// Its nodes are positions in `nodes`.
    rows: Parcel,
    nodes: Vec<Landmark>,
    suppressions: Vec<Suppression>,
}

/// All that a project knows of a node.
#[derive(Clone)]
struct Landmark {
    place: Option<Location>,
    words: Option<String>,
}

/// Two modules mean the same node if it has the same place and words in both, as what they both
/// import has.
type Likeness<'a> = (Option<(&'a str, Range<usize>)>, &'a str);

impl Landmark {
    fn likeness(&self) -> Option<Likeness<'_>> {
        let place = self
            .place
            .as_ref()
            .map(|at| (&*at.source.name, at.span.clone()));
        Some((place, self.words.as_deref()?))
    }
}

struct Landmarks(Vec<Landmark>);

impl Origin for Landmarks {
    fn locate(&self, node: Node) -> Option<Location> {
        self.0.get(node.0 as usize)?.place.clone()
    }

    fn describe(&self, node: Node) -> Option<String> {
        self.0.get(node.0 as usize)?.words.clone()
    }
}

impl Rules {
    /// The summaries that `asked` reads, if it is or reads a lint of the project, or a relation
    /// between that and its summaries. Then it is an error for it to read anything else of a module.
    pub fn summaries_for_project(
        &self,
        asked: RelationId,
    ) -> Result<Option<Vec<RelationId>>, Box<InputError>> {
        let asked = self.program().relation(asked);
        let below = |it| {
            scopes::reads(it, scopes::is_summary)
                .into_iter()
                .map(|(it, _)| it)
        };
        let lints = self
            .lints()
            .filter(|it| it.sees_project())
            .map(Lint::relation);
        let parts = lints.flat_map(|lint| below(lint).chain([lint]));
        let mut parts =
            parts.filter(|&it| !scopes::is_summary(it) && below(it).any(scopes::is_summary));
        let read = Vec::from_iter(below(asked).chain([asked]).map(Relation::id));
        if !parts.any(|it| read.contains(&it.id())) {
            return Ok(None);
        }
        match scopes::reads_only_summaries(asked) {
            Some(error) => Err(Places::new(self.program().sources()).error(error).into()),
            None => Ok(Some(self.summaries([asked].into_iter()))),
        }
    }

    /// The summaries that `readers` read.
    pub fn summaries<'r>(&self, readers: impl Iterator<Item = Relation<'r>>) -> Vec<RelationId> {
        let read = readers.flat_map(|it| scopes::reads(it, scopes::is_summary));
        let summaries = read.filter(|&(it, _)| scopes::is_summary(it));
        let mut summaries = Vec::from_iter(summaries.map(|(it, _)| it.id()));
        summaries.sort_unstable();
        summaries.dedup();
        summaries
    }
}

impl<'r> Analysis<'r> {
    /// Computes `summaries`, and takes their rows out of the module.
    pub fn summarise(&mut self, summaries: &[RelationId]) -> Result<Summary, Box<InputError>> {
        let node = contract::node_type(self.rules.program());
        let (mut positions, mut nodes) = (FxHashMap::default(), Vec::new());
        let renumber = |of: Type, cell| match of.is_within(node) {
            true => *positions.entry(cell).or_insert_with(|| {
                nodes.push(Node(cell));
                nodes.len() as u32 - 1
            }),
            false => cell,
        };
        let rows = self.database.export(summaries, renumber);
        let rows = rows.map_err(|stopped| self.explain(*stopped))?;
        let module = self.module();
        let landmark = |node: Node| Landmark {
            place: module.locate(node),
            // A node that has no words is described by its id.
            words: Some(module.describe(node)).filter(|words| *words != node.0.to_string()),
        };
        Ok(Summary {
            rows,
            nodes: nodes.into_iter().map(landmark).collect(),
            suppressions: module.suppressions.clone(),
        })
    }

    /// The rows of all `summaries` together, as if they were those of one module.
    pub fn of_project(rules: &'r Rules, selection: &Selection, summaries: &[&Summary]) -> Self {
        let (mut landmarks, mut known) = (Vec::new(), FxHashMap::default());
        let mut ids = Vec::new();
        for summary in summaries {
            // Within a module, nodes that look alike stay apart.
            let mut alike: FxHashMap<_, usize> = FxHashMap::default();
            let mut own = Vec::new();
            for landmark in &summary.nodes {
                let next = landmarks.len() as u32;
                let id = landmark.likeness().map_or(next, |likeness| {
                    let nth = alike.entry(likeness.clone()).or_default();
                    *nth += 1;
                    *known.entry((likeness, *nth)).or_insert(next)
                });
                landmarks.extend((id == next).then(|| landmark.clone()));
                own.push(id);
            }
            ids.push(own);
        }
        let mut facts = Facts::new(selection.wanted());
        facts.reserve(landmarks.len());
        let is_of_project =
            |it: &&Suppression| rules.lint(it.lint.text()).is_some_and(Lint::sees_project);
        let suppressions = summaries.iter().flat_map(|it| &it.suppressions);
        let module = Module {
            facts,
            origin: Box::new(Landmarks(landmarks)),
            suppressions: suppressions.filter(is_of_project).cloned().collect(),
            errors: Vec::new(),
        };
        let mut analysis = Self::new(rules, selection, module);
        let node = contract::node_type(rules.program());
        for (summary, ids) in summaries.iter().zip(ids) {
            let renumber = |of: Type, cell| match of.is_within(node) {
                true => ids[cell as usize],
                false => cell,
            };
            analysis.database.import(&summary.rows, renumber);
        }
        analysis
    }
}
