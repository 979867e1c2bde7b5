//! Counts the rows of `@[tally]` relations over a run.

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;

use shadelog_facts::Node;
use shadelog_rules::Analysis;
use shadelog_rules::tally::{self, Tally};

use crate::memo::lock;

/// The input that a node is of, and where it is written. It is the same under every set of flags.
type Key = (String, Option<(String, usize)>);

/// By the words of each tally, whether each of its nodes has counted wherever it was met.
#[derive(Default)]
pub struct Tallies(Mutex<BTreeMap<String, BTreeMap<Key, bool>>>);

impl Tallies {
    /// Adds the nodes of a module of `file`. None counts if the module has errors, or if a rule is stopped.
    pub(super) fn add(&self, tally: Tally, analysis: &mut Analysis, file: &str) {
        let mut nodes = |relation: shadelog_datalog::Relation| {
            let rows = analysis.rows(relation.id()).into_iter().flatten();
            HashSet::<_>::from_iter(rows.map(|(_, row)| Node(row[0])))
        };
        let all = nodes(tally.among);
        if all.is_empty() {
            return;
        }
        let (counted, module) = (nodes(tally.counted), analysis.module());
        let mut tallies = lock(&self.0);
        let known = tallies.entry(tally.text().to_owned()).or_default();
        for node in all {
            let place = module
                .locate(node)
                .map(|at| (at.source.name.clone(), at.span.start));
            let counts = module.errors.is_empty() && counted.contains(&node);
            *known.entry((file.to_owned(), place)).or_insert(true) &= counts;
        }
    }

    /// Takes in the nodes of `other`, which is of another input.
    pub(super) fn absorb(&self, other: &Self) {
        for (text, nodes) in std::mem::take(&mut *lock(&other.0)) {
            lock(&self.0).entry(text).or_default().extend(nodes);
        }
    }

    /// What each tally that has any nodes says.
    pub fn sentences(&self) -> Vec<String> {
        let sentence = |(text, nodes): (&String, &BTreeMap<_, bool>)| {
            tally::sentence(text, nodes.values().filter(|&&it| it).count(), nodes.len())
        };
        lock(&self.0).iter().map(sentence).collect()
    }
}
