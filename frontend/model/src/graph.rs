//! The blocks that control can reach, in an order that only edges which close a cycle go against.
//! From here on, a block is its place in that order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Label;
use crate::control::Body;
use crate::groups::Groups;

/// The most edges that meet at one join. A phi has an input for each, so a wide join of many locals
/// would cost their product.
const WIDEST_JOIN: usize = 16;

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

impl Visit {
    /// For a new block, with that many edges in.
    fn awaiting(edges: usize) -> Self {
        Self {
            is_reached: true,
            is_open: false,
            edges_in: edges as u32,
            waiting: edges as u32,
        }
    }
}

impl Graph {
    /// Also adds a block to `body` on each edge from a fork to a join, and narrows wide joins.
    pub fn new(body: &mut Body) -> Self {
        let (mut visits, mut closes_cycle) = walk(body);
        split_edges(body, &mut visits, &mut closes_cycle);
        narrow_joins(body, &mut visits, &mut closes_cycle);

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
            let between = body.relay(source, rank, join);
            body.drafts[between.index()].known_as = known_as;
            body.targets[edge] = between;
            let closes = std::mem::take(&mut closes_cycle[edge]);
            closes_cycle.push(closes);
            visits.push(Visit::awaiting(1));
        }
    }
}

/// Makes each wide join a tree of joins, unless its front end has stated phis for it.
fn narrow_joins(body: &mut Body, visits: &mut Vec<Visit>, closes_cycle: &mut Vec<bool>) {
    let mut is_wide = Vec::from_iter(visits.iter().map(|it| it.waiting as usize > WIDEST_JOIN));
    (body.phis.iter()).for_each(|(label, _)| is_wide[label.index()] = false);
    let mut edges = Vec::new();
    for (draft, _) in body
        .drafts
        .iter()
        .zip(&*visits)
        .filter(|it| it.1.is_reached)
    {
        let forward = draft.targets.clone().filter(|&edge| !closes_cycle[edge]);
        let wide = forward.filter(|&edge| is_wide[body.targets[edge].index()]);
        edges.extend(wide.map(|edge| (body.targets[edge], draft.rank, edge)));
    }
    edges.sort_unstable();
    for edges in edges.chunk_by(|a, b| a.0 == b.0) {
        let (join, mut level) = (edges[0].0, edges.to_vec());
        while level.len() > WIDEST_JOIN {
            level = Vec::from_iter(level.chunks(WIDEST_JOIN).map(|group| {
                let rank = group[group.len() - 1].1;
                let between = body.relay(body.drafts[join.index()].source, rank, join);
                (group.iter()).for_each(|&(.., edge)| body.targets[edge] = between);
                closes_cycle.push(false);
                visits.push(Visit::awaiting(group.len()));
                (join, rank, body.targets.len() - 1)
            }));
        }
        visits[join.index()].waiting = level.len() as u32;
    }
}
