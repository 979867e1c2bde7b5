//! The blocks that control can reach, in an order that only edges which close a cycle go against.
//! From here on, a block is its place in that order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Label;
use crate::control::Body;
use crate::groups::Groups;

pub(crate) struct Graph {
    pub labels: Vec<Label>,
    /// The block of each label, if it has one.
    blocks: Vec<Option<u32>>,
    pub successors: Groups<usize>,
    pub predecessors: Groups<usize>,
}

/// What a walk from the entry has found out about a label.
#[derive(Clone, Copy, Default)]
struct Visit {
    is_reached: bool,
    is_open: bool,
    edges_in: u32,
    /// Those of them that close no cycle.
    waiting: u32,
}

impl Graph {
    /// Also adds a block to `body` on each edge from a fork to a join.
    pub fn new(body: &mut Body) -> Self {
        let (mut visits, mut closes_cycle) = walk(body);
        split_edges(body, &mut visits, &mut closes_cycle);

        let (mut labels, mut blocks) = (Vec::new(), vec![None; body.drafts.len()]);
        let mut ready = BinaryHeap::from([Reverse((0, Label::ENTRY))]);
        while let Some(Reverse((_, label))) = ready.pop() {
            blocks[label.index()] = Some(labels.len() as u32);
            labels.push(label);
            let edges = body.drafts[label.index()].targets.clone();
            for target in edges
                .filter(|&it| !closes_cycle[it])
                .map(|it| body.targets[it])
            {
                visits[target.index()].waiting -= 1;
                if visits[target.index()].waiting == 0 {
                    ready.push(Reverse((body.drafts[target.index()].rank, target)));
                }
            }
        }

        let mut edges = Vec::with_capacity(body.targets.len());
        for (from, label) in labels.iter().enumerate() {
            let targets = &body.targets[body.drafts[label.index()].targets.clone()];
            let targets = targets.iter().filter_map(|target| blocks[target.index()]);
            edges.extend(targets.map(|to| (from, to as usize)));
        }
        Self {
            successors: Groups::new(labels.len(), edges.iter().copied()),
            predecessors: Groups::new(labels.len(), edges.iter().map(|&(from, to)| (to, from))),
            labels,
            blocks,
        }
    }

    pub fn len(&self) -> usize {
        self.labels.len()
    }

    pub fn block(&self, label: Label) -> Option<usize> {
        self.blocks[label.index()].map(|block| block as usize)
    }

    /// Sorts what labels hold into blocks, and drops what control cannot reach.
    pub fn by_block<'a, T: Copy + 'a>(
        &self,
        items: impl Iterator<Item = &'a (Label, T)> + Clone,
    ) -> Groups<T> {
        let reached = items.filter_map(|&(label, item)| Some((self.block(label)?, item)));
        Groups::new(self.len(), reached)
    }
}

/// Walks depth first. Also tells of each edge whether it closes a cycle.
fn walk(body: &Body) -> (Vec<Visit>, Vec<bool>) {
    let mut visits = vec![Visit::default(); body.drafts.len()];
    let mut closes_cycle = vec![false; body.targets.len()];
    let open = |label: Label| (label, body.drafts[label.index()].targets.clone());
    let mut path = vec![open(Label::ENTRY)];
    let entry = &mut visits[Label::ENTRY.index()];
    (entry.is_reached, entry.is_open) = (true, true);
    while let Some((label, edges)) = path.last_mut() {
        let Some(edge) = edges.next() else {
            visits[label.index()].is_open = false;
            path.pop();
            continue;
        };
        let target = body.targets[edge];
        let visit = &mut visits[target.index()];
        closes_cycle[edge] = visit.is_open;
        visit.edges_in += 1;
        visit.waiting += u32::from(!visit.is_open);
        if !visit.is_reached {
            (visit.is_reached, visit.is_open) = (true, true);
            path.push(open(target));
        }
    }
    (visits, closes_cycle)
}

fn split_edges(body: &mut Body, visits: &mut Vec<Visit>, closes_cycle: &mut Vec<bool>) {
    for from in 0..body.drafts.len() {
        let fork = &body.drafts[from];
        if !visits[from].is_reached || fork.targets.len() < 2 {
            continue;
        }
        let (source, rank, known_as) = (fork.source, fork.rank, fork.known_as);
        for edge in fork.targets.clone() {
            let join = body.targets[edge];
            if visits[join.index()].edges_in < 2 {
                continue;
            }
            let between = body.label(source);
            let draft = &mut body.drafts[between.index()];
            (draft.rank, draft.known_as) = (rank, known_as);
            draft.targets = body.targets.len()..body.targets.len() + 1;
            body.targets[edge] = between;
            body.targets.push(join);
            let closes = std::mem::take(&mut closes_cycle[edge]);
            closes_cycle.push(closes);
            visits.push(Visit {
                waiting: 1,
                ..Visit::default()
            });
        }
    }
}
