//! Where locals need phis: on the iterated dominance frontiers of their stores.

use shadelog_facts::Operator;

use crate::control::Body;
use crate::dominators::Tree;
use crate::graph::Graph;
use crate::groups::Groups;
use crate::values::{Detail, Values, is_plain_access};
use crate::{Budget, Of, Val};

/// What a phi costs beside its inputs, as it takes far more memory than one of those.
const PHI_STEPS: usize = 8;

/// How a local is used.
#[derive(Clone, Copy, Default)]
struct Usage {
    /// The block of its first store, if that dominates every access. No phi outside it is of use.
    scope: Option<usize>,
    is_accessed: bool,
    /// The last block in which all of it was stored.
    stored_in: Option<usize>,
    /// Whether a block needs a value that it has not stored itself.
    crosses_blocks: bool,
}

/// The phis of each block. Some may turn out to have no reader.
pub(crate) fn place(
    body: &Body,
    graph: &Graph,
    tree: &Tree,
    code: &Groups<Val>,
    values: &mut Values,
    budget: &mut Budget,
) -> Option<Groups<Val>> {
    let (usages, stores) = survey(body, tree, code, values);
    let frontiers = frontiers(&graph.predecessors, &tree.parents, budget)?;
    let (mut phis, mut pending) = (Vec::new(), Vec::new());
    // The last local for which each block got a phi, and for which it was visited.
    let (mut has_phi, mut visited) = (vec![None; graph.len()], vec![None; graph.len()]);
    for (at, (local, usage)) in body.locals.iter().zip(usages).enumerate() {
        if usage.crosses_blocks {
            pending.extend(&stores[at]);
        }
        while let Some(block) = pending.pop() {
            let block: usize = block;
            if visited[block].replace(at) == Some(at) {
                continue;
            }
            budget.spend(frontiers[block].len())?;
            for &join in &frontiers[block] {
                let is_within = |scope| scope != join && tree.dominates(scope, join);
                if usage.scope.is_none_or(is_within) && has_phi[join].replace(at) != Some(at) {
                    budget.spend(PHI_STEPS + graph.predecessors[join].len())?;
                    let of = Of {
                        source: body.drafts[graph.labels[join].index()].source,
                        ..values[local.pointer].of
                    };
                    let detail = Detail::Version(local.variable, at as u32);
                    phis.push((join, values.add(Operator::Phi, &[], detail, of)));
                    pending.push(join);
                }
            }
        }
    }
    Some(Groups::new(graph.len(), phis.iter().copied()))
}

/// The usage of each local, and the blocks that store to it.
fn survey(
    body: &Body,
    tree: &Tree,
    code: &Groups<Val>,
    values: &Values,
) -> (Vec<Usage>, Groups<usize>) {
    let mut usages = vec![Usage::default(); body.locals.len()];
    let mut stores = Vec::new();
    for (block, v) in code.pairs().filter(|&(_, v)| is_plain_access(values[v].op)) {
        let pointer = values.operands(v)[0];
        let Some(at) = body.promoted(pointer, values) else {
            continue;
        };
        let usage = &mut usages[at];
        let is_store = values[v].op != Operator::Load;
        let replaces = is_store && pointer == body.locals[at].pointer;
        usage.scope = match std::mem::replace(&mut usage.is_accessed, true) {
            false => replaces.then_some(block),
            true => usage.scope.filter(|&scope| tree.dominates(scope, block)),
        };
        if replaces {
            usage.stored_in = Some(block);
        }
        usage.crosses_blocks |= usage.stored_in != Some(block);
        if is_store {
            stores.push((at, block));
        }
    }
    let stores = Groups::new(usages.len(), stores.iter().copied());
    (usages, stores)
}

/// For each block, the joins at which its dominance ends.
pub(crate) fn frontiers(
    predecessors: &Groups<usize>,
    parents: &[Option<usize>],
    budget: &mut Budget,
) -> Option<Groups<usize>> {
    let (mut pairs, mut last) = (Vec::new(), vec![None; parents.len()]);
    for (join, from) in predecessors.pairs() {
        let mut above = Some(from);
        while let Some(block) = above
            && above != parents[join]
            && last[block].replace(join) != Some(join)
        {
            budget.spend(1)?;
            pairs.push((block, join));
            above = parents[block];
        }
    }
    Some(Groups::new(parents.len(), pairs.iter().copied()))
}
