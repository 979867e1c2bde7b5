//! Dominators, by the method of Lengauer and Tarjan with path compression.

use crate::graph::Graph;
use crate::groups::Groups;

/// The blocks that one dominates, by their numbers in a walk of the module's dominator trees.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub first: u32,
    pub last: u32,
}

impl Span {
    pub const MODULE: Self = Self {
        first: 0,
        last: u32::MAX,
    };
    pub const NOWHERE: Self = Self {
        first: u32::MAX,
        last: 0,
    };

    pub fn is_somewhere(self) -> bool {
        self.first <= self.last
    }

    pub fn holds(self, inner: Self) -> bool {
        self.first <= inner.first && inner.last <= self.last
    }
}

/// The dominator tree of a function.
pub(crate) struct Tree {
    pub parents: Vec<Option<usize>>,
    pub spans: Vec<Span>,
}

impl Tree {
    /// Its spans start at `first`.
    pub fn new(graph: &Graph, first: u32) -> Self {
        let parents = immediate(&graph.successors, &graph.predecessors, 0);
        // A block comes after its dominators, so one pass each way is enough.
        let children = (0..graph.len()).filter_map(|block| Some((block, parents[block]?)));
        let mut sizes = vec![1; graph.len()];
        for (block, parent) in children.clone().rev() {
            sizes[parent] += sizes[block];
        }
        let span = |first, block: usize| Span {
            first,
            last: first + sizes[block] - 1,
        };
        let mut spans = vec![span(first, 0); graph.len()];
        let mut free = vec![first + 1; graph.len()];
        for (block, parent) in children {
            spans[block] = span(free[parent], block);
            free[block] = free[parent] + 1;
            free[parent] += sizes[block];
        }
        Self { parents, spans }
    }

    pub fn dominates(&self, a: usize, b: usize) -> bool {
        self.spans[a].holds(self.spans[b])
    }

    /// The blocks, each directly before those that it dominates.
    pub fn preorder(&self) -> Vec<usize> {
        let mut order = vec![0; self.spans.len()];
        for (block, span) in self.spans.iter().enumerate() {
            order[(span.first - self.spans[0].first) as usize] = block;
        }
        order
    }
}

/// The immediate post-dominator of each block, where paths end at `ends`.
pub(crate) fn post(graph: &Graph, ends: impl Iterator<Item = usize> + Clone) -> Vec<Option<usize>> {
    let exit = graph.len();
    let edges = graph.successors.pairs().chain(ends.map(|end| (end, exit)));
    let backward = Groups::new(exit + 1, edges.clone().map(|(from, to)| (to, from)));
    let parents = immediate(&backward, &Groups::new(exit + 1, edges), exit);
    let real = |parent: &Option<usize>| parent.filter(|&it| it != exit);
    parents[..exit].iter().map(real).collect()
}

/// A vertex, which goes by its number in a depth-first walk.
#[derive(Clone, Copy)]
struct Vertex {
    block: usize,
    parent: usize,
    semi: usize,
    dominator: usize,
    /// A vertex above it in the forest of those that are done.
    ancestor: Option<usize>,
    /// The vertex with the least `semi` on the way up to `ancestor`.
    best: usize,
    /// The first vertex whose `semi` this is, and the next with the same `semi` as this.
    bucket: Option<usize>,
    next: Option<usize>,
}

/// The immediate dominator of each block that `root` leads to.
pub(crate) fn immediate(
    out: &Groups<usize>,
    into: &Groups<usize>,
    root: usize,
) -> Vec<Option<usize>> {
    let mut numbers = vec![None; out.keys()];
    let mut all: Vec<Vertex> = Vec::with_capacity(out.keys());
    let mut pending = vec![(root, 0)];
    while let Some((block, parent)) = pending.pop() {
        if numbers[block].is_none() {
            let own = all.len();
            numbers[block] = Some(own);
            pending.extend(out[block].iter().map(|&next| (next, own)));
            all.push(Vertex {
                block,
                parent,
                semi: own,
                dominator: 0,
                ancestor: None,
                best: own,
                bucket: None,
                next: None,
            });
        }
    }

    let mut path = Vec::new();
    for w in (1..all.len()).rev() {
        for v in into[all[w].block].iter().filter_map(|&it| numbers[it]) {
            let u = least(&mut all, v, &mut path);
            all[w].semi = all[w].semi.min(all[u].semi);
        }
        let Vertex { parent, semi, .. } = all[w];
        all[w].next = all[semi].bucket.replace(w);
        all[w].ancestor = Some(parent);
        while let Some(v) = all[parent].bucket {
            all[parent].bucket = all[v].next;
            let u = least(&mut all, v, &mut path);
            all[v].dominator = if all[u].semi < all[v].semi { u } else { parent };
        }
    }

    let mut parents = vec![None; out.keys()];
    for w in 1..all.len() {
        if all[w].dominator != all[w].semi {
            all[w].dominator = all[all[w].dominator].dominator;
        }
        parents[all[w].block] = Some(all[all[w].dominator].block);
    }
    parents
}

/// The vertex with the least `semi` from `v` up to the root of its tree, that root excepted.
fn least(all: &mut [Vertex], v: usize, path: &mut Vec<(usize, usize)>) -> usize {
    let mut at = v;
    while let Some(above) = all[at].ancestor.filter(|&it| all[it].ancestor.is_some()) {
        path.push((at, above));
        at = above;
    }
    while let Some((at, above)) = path.pop() {
        if all[all[above].best].semi < all[all[at].best].semi {
            all[at].best = all[above].best;
        }
        all[at].ancestor = all[above].ancestor;
    }
    all[v].best
}
