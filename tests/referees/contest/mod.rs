//! Analyses that both the built-in rules and another engine compute. The benchmark times them.

pub mod emits;
pub mod liveness;
pub mod uniformity;

use std::sync::LazyLock;

use shadelog_facts::{Facts, Location, Module, Node, Origin, Relation};
use shadelog_rules::{Analysis, Rules};

static RULES: LazyLock<Rules> = LazyLock::new(Rules::built_in);

/// For each goal, its rows one after another.
pub type Answers = Vec<Vec<u32>>;

pub struct Contest {
    /// The built-in relations that are compared, each with the number of its leading columns that are.
    pub goals: &'static [(&'static str, usize)],
    /// The built-in relations that hold fixed data, whose rows the referee is given.
    pub tables: &'static [&'static str],
    pub referee: fn(&Facts, &Answers) -> Answers,
}

impl Contest {
    pub fn ours(&self, facts: Facts) -> Answers {
        compute(facts, self.goals.iter().copied())
    }

    pub fn tables(&self, facts: &Facts) -> Answers {
        compute(
            facts.clone(),
            self.tables.iter().map(|&name| (name, usize::MAX)),
        )
    }
}

fn compute<'a>(facts: Facts, goals: impl Iterator<Item = (&'a str, usize)>) -> Answers {
    let rules = &*RULES;
    let module = Module {
        facts,
        origin: Box::new(Nowhere),
        suppressions: Vec::new(),
        errors: Vec::new(),
    };
    let mut analysis = Analysis::new(rules, &rules.select([]), module);
    let cells = |(name, columns)| {
        let rows = analysis
            .rows(rules.built_in_relation(name).unwrap().id())
            .unwrap();
        let mut answer = Vec::new();
        rows.for_each(|(_, cells)| answer.extend(cells.iter().take(columns)));
        answer
    };
    goals.map(cells).collect()
}

struct Nowhere;

impl Origin for Nowhere {
    fn locate(&self, _: Node) -> Option<Location> {
        None
    }

    fn describe(&self, _: Node) -> Option<String> {
        None
    }
}

pub fn rows<const N: usize>(
    facts: &Facts,
    relation: Relation,
) -> impl Iterator<Item = [u32; N]> + '_ {
    assert_eq!(relation.arity(), N);
    facts.cells(relation).as_chunks().0.iter().copied()
}

pub fn tuples<const N: usize, T: From<[u32; N]>>(cells: &[u32]) -> Vec<T> {
    cells.as_chunks().0.iter().map(|&row| row.into()).collect()
}

/// A linear congruential generator, so that a seed means the same input on every machine.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: u32) -> u32 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (((self.0 >> 32) * u64::from(bound)) >> 32) as u32
    }
}
