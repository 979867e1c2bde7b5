//! `rules/lib/liveness.dl` and `rules/lib/cycles.dl`, rule for rule in crepe.

use rustc_hash::FxBuildHasher;
use shadelog_facts::{Facts, Format, Function, ItemKind, Node, Relation, Stage};

use super::{Answers, Contest, RULES, Random, rows};

pub const LIVENESS: Contest = Contest {
    goals: &[("live", 1), ("unused", 2)],
    tables: &[],
    referee: live::run,
};
pub const CYCLES: Contest = Contest {
    goals: &[("cyclic_reference", 2)],
    tables: &[],
    referee: cycles,
};

/// Items that mostly refer to those shortly before them, and in `forward` cases of 100 to a later one.
pub fn items(seed: u64, count: u32, forward: u32) -> Facts {
    let (mut random, mut facts) = (Random(seed), Facts::new(RULES.all_facts()));
    facts.module_format(Format::Naga);
    let reason = facts.symbol("named");
    for item in 0..count {
        facts.item(
            Node(item),
            ItemKind::ALL[item as usize % ItemKind::ALL.len()],
        );
        for position in 0..random.below(4).min(item) {
            let step = 1 + random.below(item.min(20));
            let target = if random.below(100) < forward {
                (item + step - 1).min(count - 1)
            } else {
                item - step
            };
            facts.reference(Node(item), position as i32, Node(target));
        }
        match random.below(50) {
            0 => facts.entry_point(Function(Node(item)), Stage::Compute),
            1 => facts.kept(Node(item), reason),
            _ => {}
        }
    }
    facts
}

mod live {
    use super::*;

    crepe::crepe! {
        @input struct Root(u32);
        @input struct Item(u32, u32);
        @input struct Reference(u32, u32);
        @output struct Live(u32);
        @output struct Unused(u32, u32);

        Live(node) <- Root(node);
        Live(node) <- Live(user), Reference(user, node);
        Unused(node, kind) <- Item(node, kind), !Live(node);
    }

    pub fn run(facts: &Facts, _: &Answers) -> Answers {
        let mut runtime = Crepe::new();
        runtime.extend(
            rows(facts, Relation::EntryPoint)
                .chain(rows(facts, Relation::Kept))
                .map(|[node, _]| Root(node)),
        );
        runtime.extend(rows(facts, Relation::Item).map(|[node, kind]| Item(node, kind)));
        runtime.extend(rows(facts, Relation::Reference).map(|[from, _, to]| Reference(from, to)));
        let (live, unused) = runtime.run_with_hasher::<FxBuildHasher>();
        vec![
            live.iter().map(|row| row.0).collect(),
            unused.iter().flat_map(|row| [row.0, row.1]).collect(),
        ]
    }
}

/// crepe has no aggregates, so the pivot is chosen between two programs.
fn cycles(facts: &Facts, _: &Answers) -> Answers {
    let (knots, pivot) = knots::run(facts);
    vec![components::run(&knots, pivot)]
}

mod knots {
    use super::*;

    crepe::crepe! {
        @input struct Reference(u32, u32, u32);
        struct Suspect(u32);
        struct Has(u32, u32);
        struct Cleared(u32, u32);
        struct Waits(u32, u32, u32);
        struct Acyclic(u32);
        @output struct Knot(u32, u32);
        @output struct Candidate(u32);

        Suspect(to) <- Reference(from, _, to), (from <= to);
        Suspect(to) <- Suspect(from), Reference(from, _, to);
        Has(node, n) <- Suspect(node), Reference(node, n, _);

        // crepe joins in written order, so each rule is written to start from its new rows.
        Cleared(node, 0) <- Suspect(node);
        Waits(node, n, to) <- Cleared(node, n), Reference(node, n, to);
        Cleared(node, n + 1) <- Waits(node, n, to), Acyclic(to);
        Acyclic(node) <- Cleared(node, n), !Has(node, n);

        Knot(from, to) <- Suspect(from), !Acyclic(from), Reference(from, _, to), !Acyclic(to);
        Candidate(n) <- Knot(n, next), (n <= next), Knot(last, n), (n <= last);
    }

    pub fn run(facts: &Facts) -> (Vec<[u32; 2]>, Option<u32>) {
        let mut runtime = Crepe::new();
        runtime
            .extend(rows(facts, Relation::Reference).map(|[from, n, to]| Reference(from, n, to)));
        let (knots, candidates) = runtime.run_with_hasher::<FxBuildHasher>();
        (
            knots.iter().map(|row| [row.0, row.1]).collect(),
            candidates.iter().map(|row| row.0).min(),
        )
    }
}

mod components {
    use super::*;

    crepe::crepe! {
        @input struct Knot(u32, u32);
        @input struct Pivot(u32);
        struct After(u32);
        struct With(u32);
        struct Ranked(u32, i32);
        struct Searched(u32, u32);
        struct Circles(u32, u32);
        struct Outranked(u32);
        struct OnCycle(u32, u32);
        @output struct Cyclic(u32, u32);

        After(to) <- Pivot(from), Knot(from, to);
        After(to) <- After(from), Knot(from, to);
        With(from) <- Pivot(to), Knot(from, to), After(from);
        With(from) <- With(to), Knot(from, to), After(from);

        Ranked(node, rank(node)) <- Knot(node, _), !With(node);
        Searched(start, start) <- Ranked(start, _);
        Searched(start, to) <- Searched(start, from), Knot(from, to), Ranked(start, low), Ranked(to, high), (low < high);
        Circles(start, from) <- Searched(start, from), Knot(from, start);
        Circles(start, from) <- Circles(start, to), Knot(from, to), Searched(start, from);
        Outranked(node) <- Circles(start, node), (start != node);

        OnCycle(node, leader) <- With(node), Pivot(leader);
        OnCycle(node, leader) <- Circles(leader, node), !Outranked(leader);
        Cyclic(from, to) <- OnCycle(from, leader), Knot(from, to), OnCycle(to, leader);
    }

    fn rank(node: u32) -> i32 {
        let scrambled = node.wrapping_mul(1_327_217_885);
        (scrambled ^ scrambled >> 15)
            .wrapping_mul(1_540_483_477)
            .cast_signed()
    }

    pub fn run(knots: &[[u32; 2]], pivot: Option<u32>) -> Vec<u32> {
        let mut runtime = Crepe::new();
        runtime.extend(knots.iter().map(|&[from, to]| Knot(from, to)));
        runtime.extend(pivot.map(Pivot));
        runtime
            .run_with_hasher::<FxBuildHasher>()
            .0
            .iter()
            .flat_map(|row| [row.0, row.1])
            .collect()
    }
}
