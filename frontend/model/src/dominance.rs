//! The model's dominators, for a front end that states more about its own blocks.

use crate::groups::Groups;
use crate::{Budget, dominators, phis};

/// The dominators of blocks that are numbered from the entry, which is 0.
pub struct Dominance {
    parents: Vec<Option<usize>>,
    children: Groups<usize>,
    /// Only those that control can reach.
    predecessors: Groups<usize>,
}

impl Dominance {
    /// For blocks that have these `successors`.
    pub fn new(successors: &[Vec<usize>]) -> Self {
        let count = successors.len();
        let edges = (0..count).flat_map(|from| successors[from].iter().map(move |&to| (from, to)));
        let backward = edges.clone().map(|(from, to)| (to, from));
        let into = Groups::new(count, backward.clone());
        let parents = dominators::immediate(&Groups::new(count, edges), &into, 0);
        let tree = (0..count).filter_map(|block| Some((parents[block]?, block)));
        let reached = backward.filter(|&(_, from)| from == 0 || parents[from].is_some());
        Self {
            children: Groups::new(count, tree),
            predecessors: Groups::new(count, reached),
            parents,
        }
    }

    /// Whether some path from the entry leads to `block`.
    pub fn is_reachable(&self, block: usize) -> bool {
        block == 0 || self.parents[block].is_some()
    }

    /// The blocks that `block` dominates immediately.
    pub fn children(&self, block: usize) -> &[usize] {
        &self.children[block]
    }

    /// For each block, the joins at which its dominance ends; `None` if `budget` runs out.
    pub fn frontiers(
        &self,
        budget: &mut Budget,
    ) -> Option<impl std::ops::Index<usize, Output = [usize]> + use<>> {
        phis::frontiers(&self.predecessors, &self.parents, budget)
    }
}
