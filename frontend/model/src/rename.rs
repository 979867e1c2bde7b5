//! Walks the dominator tree, and gives each load of a local the value that it reads.

use std::ops::Range;

use rustc_hash::FxHashSet;
use shadelog_facts::Operator;

use crate::control::Body;
use crate::dominators::{Span, Tree};
use crate::graph::Graph;
use crate::groups::Groups;
use crate::values::{Detail, Values, is_plain_access, is_step};
use crate::{Budget, Of, Val};

/// A function in SSA form.
#[derive(Default)]
pub(crate) struct Ssa {
    /// The phis of locals that something reads.
    pub phis: Vec<(usize, Val)>,
    /// All other instructions, and each block's stretch of them.
    pub code: Vec<Val>,
    pub stretches: Vec<Range<usize>>,
    /// Each phi, with a block before it and its value after that block.
    pub phi_inputs: Vec<(Val, usize, Val)>,
    /// Each reader of a local, with a definition that it sees.
    pub last_stores: Vec<(Val, Val)>,
}

/// What a local holds.
#[derive(Clone, Copy)]
struct Version {
    /// The store or the phi.
    definition: Val,
    value: Val,
}

struct Walk<'a> {
    body: &'a Body,
    values: &'a mut Values,
    versions: Vec<Option<Version>>,
    /// The versions that the open blocks have replaced.
    replaced: Vec<(usize, Option<Version>)>,
    /// Each phi of a local, with a definition that reaches it.
    merges: Vec<(Val, Val)>,
    /// The steps from a local to the part that is being accessed, the last first.
    path: Vec<Val>,
    span: Span,
    ssa: Ssa,
}

pub(crate) fn rename(
    body: &Body,
    graph: &Graph,
    tree: &Tree,
    (phis, code): (&Groups<Val>, &Groups<Val>),
    values: &mut Values,
    budget: &mut Budget,
) -> Option<Ssa> {
    for local in &body.locals {
        values[local.pointer].span = tree.spans[0];
    }
    let mut walk = Walk {
        body,
        values,
        versions: vec![None; body.locals.len()],
        replaced: Vec::new(),
        merges: Vec::new(),
        path: Vec::new(),
        span: Span::MODULE,
        ssa: Ssa::default(),
    };
    walk.ssa.code.reserve(body.code.len());
    walk.ssa.stretches.resize(graph.len(), 0..0);
    let stated = graph.by_block(body.phis.iter());
    let mut open: Vec<(Span, usize)> = Vec::new();
    for block in tree.preorder() {
        walk.span = tree.spans[block];
        while let Some((_, mark)) = open.pop_if(|(span, _)| !span.holds(walk.span)) {
            for (local, version) in walk.replaced.drain(mark..).rev() {
                walk.versions[local] = version;
            }
        }
        open.push((walk.span, walk.replaced.len()));

        let start = walk.ssa.code.len();
        phis[block].iter().for_each(|&phi| walk.merge(phi));
        for &v in &code[block] {
            walk.instruction(v);
            budget.spend(walk.path.drain(..).len().saturating_sub(4))?;
        }
        walk.ssa.stretches[block] = start..walk.ssa.code.len();

        for &next in &graph.successors[block] {
            phis[next].iter().for_each(|&phi| walk.feed(phi, block));
            budget.spend(stated[next].len())?;
            for &phi in &stated[next] {
                walk.feed_stated(phi, block, graph, next);
            }
        }
    }
    Some(walk.prune(phis))
}

impl Walk<'_> {
    fn assign(&mut self, local: usize, definition: Val, value: Val) {
        let old = self.versions[local].replace(Version { definition, value });
        self.replaced.push((local, old));
    }

    /// What `local` holds, and what defined it, if anything has.
    fn held(&mut self, local: usize) -> (Val, Option<Val>) {
        if let Some(Version { definition, value }) = self.versions[local] {
            return (value, Some(definition));
        }
        let of = self.values[self.body.locals[local].pointer].of;
        let undefined = self.values.leaf(Operator::Undefined, Detail::None, of);
        (undefined, None)
    }

    fn merge(&mut self, phi: Val) {
        if let Detail::Version(_, local) = self.values[phi].detail {
            self.values[phi].span = self.span;
            self.assign(local as usize, phi, phi);
        }
    }

    fn feed(&mut self, phi: Val, from: usize) {
        if let Detail::Version(_, local) = self.values[phi].detail {
            let (value, definition) = self.held(local as usize);
            self.ssa.phi_inputs.push((phi, from, value));
            self.merges.extend(definition.map(|it| (phi, it)));
        }
    }

    /// The same for a phi that the front end made. With one edge in, it is just its input.
    fn feed_stated(&mut self, phi: Val, from: usize, graph: &Graph, to: usize) {
        let label = self.body.drafts[graph.labels[from].index()].known_as;
        let value = match self.body.phi_inputs.get(&(phi, label)) {
            Some(&input) => self.values.seen_from(input, self.span),
            None => (self.values).leaf(Operator::Unknown, Detail::None, self.values[phi].of),
        };
        match graph.predecessors[to] {
            [_] => self.values[phi].same = Some(value),
            _ => self.ssa.phi_inputs.push((phi, from, value)),
        }
    }

    fn instruction(&mut self, v: Val) {
        if self.values.settle(v, self.span) != v {
            return;
        }
        let op = self.values[v].op;
        let pointer = is_plain_access(op).then(|| self.values.operands(v)[0]);
        let local = pointer.and_then(|pointer| self.body.promoted(pointer, self.values));
        let Some((mut pointer, local)) = pointer.zip(local) else {
            return self.ssa.code.push(v);
        };
        while is_step(self.values[pointer].op) {
            self.path.push(pointer);
            pointer = self.values.operands(pointer)[0];
        }
        if op == Operator::Load {
            self.ssa.code.push(v);
            let whole = self.read(v, local);
            let steps = (0..self.path.len()).rev();
            let part = steps.fold(whole, |whole, step| self.extract(whole, step));
            self.values[v].same = Some(part);
        } else {
            let value = self.stored(v, local);
            self.ssa.code.push(v);
            self.assign(local, v, value);
        }
    }

    fn read(&mut self, reader: Val, local: usize) -> Val {
        let (value, definition) = self.held(local);
        (self.ssa.last_stores).extend(definition.map(|it| (reader, it)));
        value
    }

    /// All of `local` after `store`.
    fn stored(&mut self, store: Val, local: usize) -> Val {
        let part = self.values.operands(store)[1];
        if self.path.is_empty() {
            return part;
        }
        let whole = self.read(store, local);
        if self.path.len() == 1 {
            return self.insert(whole, 0, part);
        }
        let mut wholes = vec![whole];
        for step in (1..self.path.len()).rev() {
            wholes.push(self.extract(wholes[wholes.len() - 1], step));
        }
        let steps = wholes.into_iter().rev().enumerate();
        steps.fold(part, |part, (step, whole)| self.insert(whole, step, part))
    }

    fn extract(&mut self, whole: Val, step: usize) -> Val {
        let pointer = self.path[step];
        let index = self.values.operands(pointer)[1];
        self.derived(Operator::Extract, &[whole, index], pointer, step)
    }

    fn insert(&mut self, whole: Val, step: usize, part: Val) -> Val {
        let steps = self.values.operands(self.path[step]);
        let (pointer, index) = (steps[0], steps[1]);
        self.derived(Operator::Insert, &[whole, index, part], pointer, step)
    }

    /// A new instruction, with the type that `pointer` points to and the place of a step of the path.
    fn derived(&mut self, op: Operator, operands: &[Val], pointer: Val, step: usize) -> Val {
        let of = Of {
            source: self.values[self.path[step]].of.source,
            ..self.values[pointer].of
        };
        let v = self.values.add(op, operands, Detail::None, of);
        let seen = self.values.settle(v, self.span);
        if seen == v {
            self.ssa.code.push(v);
        }
        seen
    }

    /// Keeps the phis of locals that a load or a store to a part can see.
    fn prune(mut self, phis: &Groups<Val>) -> Ssa {
        let is_version = |v: &Val| matches!(self.values[*v].detail, Detail::Version(..));
        self.merges.sort_unstable();
        self.merges.dedup();
        let seen = self.ssa.last_stores.iter().map(|&(_, it)| it);
        let mut pending = Vec::from_iter(seen.filter(is_version));
        let mut live = FxHashSet::default();
        while let Some(phi) = pending.pop() {
            if live.insert(phi) {
                let rest = &self.merges[self.merges.partition_point(|&(it, _)| it < phi)..];
                for &(_, definition) in rest.iter().take_while(|&&(it, _)| it == phi) {
                    self.ssa.last_stores.push((phi, definition));
                    pending.extend(Some(definition).filter(is_version));
                }
            }
        }
        (self.ssa.phi_inputs).retain(|(phi, ..)| !is_version(phi) || live.contains(phi));
        self.ssa.phis = phis.pairs().filter(|(_, phi)| live.contains(phi)).collect();
        self.ssa
    }
}
