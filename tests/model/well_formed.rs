//! What the schema promises of every model, checked by plain searches of its graph.

use std::collections::{BTreeMap, BTreeSet};

use shadelog_facts::Relation::{self, *};

use crate::rows::Rows;

type Set = BTreeSet<u32>;
type Pairs = BTreeSet<[u32; 2]>;

macro_rules! require {
    ($holds:expr, $($why:tt)+) => {
        if !$holds {
            return Err(format!($($why)+));
        }
    };
}

#[derive(Default)]
struct Edges(BTreeMap<u32, Vec<u32>>);

impl Edges {
    fn new(pairs: impl Iterator<Item = [u32; 2]>) -> Self {
        let mut edges = Self::default();
        pairs.for_each(|[from, to]| edges.0.entry(from).or_default().push(to));
        edges
    }

    fn of(&self, from: u32) -> &[u32] {
        self.0.get(&from).map_or(&[], Vec::as_slice)
    }

    /// What paths from `starts` reach without passing `avoided`.
    fn reach(&self, starts: &[u32], avoided: Option<u32>) -> Set {
        let (mut reached, mut pending) = (Set::new(), starts.to_vec());
        while let Some(at) = pending.pop() {
            if Some(at) != avoided && reached.insert(at) {
                pending.extend(self.of(at));
            }
        }
        reached
    }

    /// For each vertex that `starts` reach, those that are out of reach without it.
    fn dominated(&self, starts: &[u32]) -> BTreeMap<u32, Set> {
        let all = self.reach(starts, None);
        let lost = |&it: &u32| (it, &all - &self.reach(starts, Some(it)));
        all.iter().map(lost).collect()
    }
}

/// Each block, with the other block that dominates it and the fewest besides.
fn immediate(dominated: &BTreeMap<u32, Set>) -> Pairs {
    let nearest = |&b: &u32| {
        let above = dominated
            .iter()
            .filter(|(a, it)| **a != b && it.contains(&b));
        Some([b, *above.min_by_key(|(_, it)| it.len())?.0])
    };
    dominated.keys().filter_map(nearest).collect()
}

struct Model<'a> {
    rows: &'a Rows,
    out: Edges,
    into: Edges,
    dominated: BTreeMap<u32, Set>,
    operators: BTreeMap<u32, &'a str>,
    code: BTreeMap<u32, Vec<u32>>,
    /// The block and position of each instruction.
    places: BTreeMap<u32, (u32, u32)>,
}

pub fn check(rows: &Rows) -> Result<(), String> {
    for &relation in Relation::of_model() {
        let all = rows.cells(relation).chunks(relation.arity());
        let distinct = BTreeSet::from_iter(all.clone()).len();
        require!(distinct == all.len(), "`{}` repeats a row", relation.name());
    }
    let out = Edges::new(rows.all(BlockEdge));
    let entries = rows.all(EntryBlock);
    let model = Model {
        dominated: entries.flat_map(|[_, b]| out.dominated(&[b])).collect(),
        into: Edges::new(rows.all(BlockEdge).map(|[from, to]| [to, from])),
        out,
        operators: rows.operators(),
        code: rows.code(),
        places: (rows.all(Instruction).map(|[v, b, n]| (v, (b, n)))).collect(),
        rows,
    };
    model.edges()?;
    model.dominators()?;
    model.loops()?;
    model.values()?;
    model.definitions()
}

impl Model<'_> {
    fn dominates(&self, a: u32, b: u32) -> bool {
        self.dominated[&a].contains(&b)
    }

    fn pairs(&self, relation: Relation) -> Pairs {
        self.rows.all(relation).collect()
    }

    fn code(&self, b: u32) -> &[u32] {
        self.code.get(&b).map_or(&[], Vec::as_slice)
    }

    fn order(&self) -> BTreeMap<u32, u32> {
        self.rows.all(Block).map(|[b, _, n]| (b, n)).collect()
    }

    fn edges(&self) -> Result<(), String> {
        let (rows, order) = (self.rows, self.order());
        require!(
            order.keys().eq(self.dominated.keys()),
            "a block is out of reach"
        );
        let functions = Rows::lists(rows.all(Block).map(|[b, f, n]| [f, n, b]));
        for [f, b] in rows.all(EntryBlock) {
            require!(
                functions[&f][0] == b && self.into.of(b).is_empty(),
                "the entry {b}"
            );
        }
        let back = rows
            .all(BlockEdge)
            .filter(|[from, to]| order[to] <= order[from]);
        require!(self.pairs(BackEdge) == back.collect(), "back edges");
        for [from, to] in rows.all(BackEdge) {
            require!(
                self.out.reach(&[to], None).contains(&from),
                "{from} is on no cycle"
            );
        }

        let mut chosen = Pairs::from_iter(rows.all(BranchEdge).map(|[a, b, _, _]| [a, b]));
        chosen.extend(rows.all(CaseEdge).map(|[a, b, _, _]| [a, b]));
        chosen.extend(rows.all(DefaultEdge).map(|[a, b, _]| [a, b]));
        let forks = rows
            .all(BlockEdge)
            .filter(|&[a, _]| self.out.of(a).len() > 1);
        require!(
            chosen == forks.collect(),
            "the edges with conditions are not those of forks"
        );
        for [_, to] in chosen {
            require!(self.into.of(to).len() == 1, "a fork leads to the join {to}");
        }
        for &b in order.keys() {
            let operators = Vec::from_iter(self.code(b).iter().map(|v| self.operators[v]));
            let is_end = |op: &str| matches!(op, "branch" | "switch" | "return");
            let fits = match (operators.last().copied(), self.out.of(b).len()) {
                (Some("branch"), edges) => edges == 2,
                (Some("switch"), edges) => edges >= 2,
                (Some("return"), edges) => edges == 0,
                (_, edges) => edges < 2,
            };
            require!(
                fits && !operators.iter().rev().skip(1).any(|op| is_end(op)),
                "the end of {b}"
            );
            require!(
                operators.is_sorted_by_key(|&op| op != "phi"),
                "a late phi in {b}"
            );
        }
        Ok(())
    }

    fn dominators(&self) -> Result<(), String> {
        let expected = immediate(&self.dominated);
        require!(self.pairs(ImmediateDominator) == expected, "dominators");
        for [a, first, last] in self.rows.all(DominatorSpan) {
            let within = self
                .rows
                .all(DominatorSpan)
                .filter(|[_, n, _]| (first..=last).contains(n));
            require!(
                self.dominated[&a] == within.map(|[b, _, _]| b).collect(),
                "the span of {a}"
            );
        }
        Ok(())
    }

    fn loops(&self) -> Result<(), String> {
        let mut loops = BTreeMap::<u32, Set>::new();
        for [from, header] in self
            .rows
            .all(BlockEdge)
            .filter(|&[a, b]| self.dominates(b, a))
        {
            let blocks = loops.entry(header).or_insert([header].into());
            blocks.extend(self.into.reach(&[from], Some(header)));
        }
        let around = |b: u32, nth: usize| {
            let mut holders = Vec::from_iter(loops.iter().filter(|(_, it)| it.contains(&b)));
            holders.sort_by_key(|(_, it)| it.len());
            Some([b, *holders.get(nth)?.0])
        };
        let innermost = self.dominated.keys().filter_map(|&b| around(b, 0));
        require!(
            self.pairs(InnermostLoop) == innermost.collect(),
            "innermost loops"
        );
        let outer = loops.keys().filter_map(|&header| around(header, 1));
        require!(self.pairs(OuterLoop) == outer.collect(), "outer loops");

        let (order, mut exits) = (self.order(), BTreeSet::new());
        let mut ends = Set::from_iter(order.keys().copied().filter(|&b| self.out.of(b).is_empty()));
        for (&header, blocks) in &loops {
            let stretch = order[&header]..order[&header] + blocks.len() as u32;
            require!(
                blocks.iter().all(|b| stretch.contains(&order[b])),
                "the order in {header}"
            );
            let leaves = |[from, to]: &[u32; 2]| blocks.contains(from) && !blocks.contains(to);
            let own = Vec::from_iter(self.rows.all(BlockEdge).filter(leaves));
            ends.extend(own.is_empty().then_some(header));
            exits.extend(own.iter().map(|&[from, to]| [header, from, to]));
        }
        require!(
            exits == self.rows.all(LoopExit).collect(),
            "the exits of loops"
        );

        let functions = self.rows.all(EntryBlock);
        let ends = functions.map(|[_, entry]| Vec::from_iter(&ends & &self.dominated[&entry]));
        let expected = ends.flat_map(|ends| immediate(&self.into.dominated(&ends)));
        require!(
            self.pairs(ImmediatePostDominator) == expected.collect(),
            "post-dominators"
        );
        Ok(())
    }

    fn values(&self) -> Result<(), String> {
        let rows = self.rows;
        require!(
            self.operators.len() == rows.all::<3>(Operation).count(),
            "two operators"
        );
        let made = Set::from_iter(self.operators.keys().chain(self.dominated.keys()).copied());
        require!(
            rows.map(MadeFrom).keys().eq(&made),
            "a node is made from nothing"
        );
        let is_ready = |x: u32, user: Option<(u32, u32)>| match (self.places.get(&x), user) {
            (None, _) => self.operators.contains_key(&x),
            (Some(&(a, n)), Some((b, m))) => self.dominates(a, b) && (a != b || n < m),
            (Some(_), None) => false,
        };
        let promoted = self.promoted();
        for [v, _, x] in rows.all(Operand) {
            require!(
                is_ready(x, self.places.get(&v).copied()),
                "{x} does not dominate {v}"
            );
            require!(
                !promoted.contains_key(&x) || self.operators[&x] != "load",
                "{v} uses the load {x}"
            );
        }
        for [phi, from, x] in rows.all(PhiInput) {
            require!(
                is_ready(x, Some((from, u32::MAX))),
                "{x} does not dominate an edge of {phi}"
            );
        }
        let inputs = Edges::new(rows.all(PhiInput).map(|[phi, from, _]| [phi, from]));
        for (&phi, _) in self.operators.iter().filter(|(_, op)| **op == "phi") {
            let [mut own, mut edges] =
                [inputs.of(phi), self.into.of(self.places[&phi].0)].map(Vec::from);
            own.sort_unstable();
            edges.sort_unstable();
            require!(own == edges && own.len() > 1, "the inputs of {phi}");
        }
        for [e, v] in rows.all(ExpressionValue) {
            require!(self.operators.contains_key(&v), "{e} gives no value");
        }
        Ok(())
    }

    /// The loads and stores of locals in SSA form, each with its local.
    fn promoted(&self) -> BTreeMap<u32, u32> {
        let (roots, locals) = (self.rows.map(PointerRoot), self.rows.cells(SsaLocal));
        let accesses = self.rows.map(Load).into_iter().chain(self.rows.map(Store));
        let rooted = accesses.filter_map(|(v, pointer)| Some((v, *roots.get(&pointer)?)));
        rooted.filter(|(_, root)| locals.contains(root)).collect()
    }

    /// Through its phis, a load sees just the stores that a search back from it meets first.
    fn definitions(&self) -> Result<(), String> {
        let (promoted, last) = (self.promoted(), Edges::new(self.rows.all(LastStore)));
        for (&load, local) in promoted.iter().filter(|(v, _)| self.operators[v] == "load") {
            let is_store = |v: &&u32| promoted.get(v) == Some(local) && self.operators[v] != "load";
            let (b, n) = self.places[&load];
            let (mut met, mut seen) = (Set::new(), Set::new());
            let mut pending = vec![(b, &self.code(b)[..n as usize])];
            while let Some((b, code)) = pending.pop() {
                if let Some(&store) = code.iter().rfind(is_store) {
                    met.insert(store);
                } else {
                    let earlier = self.into.of(b).iter().filter(|&&it| seen.insert(it));
                    pending.extend(earlier.map(|&it| (it, self.code(it))));
                }
            }
            let (mut stated, mut pending) = (Set::new(), last.of(load).to_vec());
            while let Some(definition) = pending.pop() {
                if stated.insert(definition) && self.operators[&definition] == "phi" {
                    pending.extend(last.of(definition));
                }
            }
            stated.retain(|it| self.operators[it] != "phi");
            require!(
                stated == met,
                "the load {load} sees {stated:?}, not {met:?}"
            );
        }
        Ok(())
    }
}
