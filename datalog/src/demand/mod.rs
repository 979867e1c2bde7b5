//! Rewrites a program so that a relation marked `@[demand]` gets only the rows that are asked for.
//!
//! Within a stratum this is the magic-set rewrite. For each mode, a set of columns by which rows
//! can be asked for, there is a relation of keys, a copy of each rule that answers only those keys,
//! and rules that find the keys which the recursion needs in turn.
//!
//! Between strata, magic sets would tie a relation and its readers into one recursion, which a
//! negation or an aggregate makes illegal. So a reader makes a *request* instead: a rule that finds
//! its keys, after which evaluation resumes the lower stratum until they are answered. No stratum
//! changes, all readers share one table, and a program can read one that was compiled before it.
//!
//! The written rules stay as they are, for proofs.

mod calls;
mod closure;
mod data;
mod given;
mod modes;
mod rewrite;

pub(crate) use calls::atoms;
pub(crate) use data::{Columns, Extent, Firing, Mode, Request, Schedule, select};
pub(crate) use given::mark_given;

use crate::program::{Data, List, LiteralKind, RelationId};
use crate::{Diagnostic, Program, limits, plan};
use rewrite::{Job, Rewriter};

/// Reports the mistakes in the `@[demand]` of the relations that `base` lacks.
pub(crate) fn check(program: &Program, base: &Program, diagnostics: &mut Vec<Diagnostic>) {
    let is_new = |relation: &crate::Relation| relation.id().index() >= base.data.relations.len();
    let relations = program.relations().filter(is_new);
    diagnostics.extend(relations.filter_map(|it| Some(*modes::declared(it).err()?)));
}

/// Rewrites and plans the rules that `base` lacks.
pub(crate) fn plan(program: &mut Program, base: &Program) -> Result<(), Box<Diagnostic>> {
    let mut rewriter = Rewriter::new(program);
    let mut jobs = Vec::new();
    // Each stratum comes after those that it reads.
    for stratum in base.data.strata.len()..rewriter.program.data.strata.len() {
        let members = members(&rewriter.program.data, stratum);
        let declared = |&member: &RelationId| modes::declared(rewriter.program.relation(member));
        let modes: Vec<_> = members.iter().map(declared).collect::<Result<_, _>>()?;
        let data = &mut rewriter.program.data;
        let below = depth_below(data, &members);
        let is_on_demand = modes.iter().any(|modes| !modes.is_empty())
            && below < limits::DEMAND_DEPTH
            && can_be_partial(data, stratum);
        data.strata.edit()[stratum].demand.depth = below + u32::from(is_on_demand);
        given::check_stratum(rewriter.program, &members, is_on_demand)?;
        if is_on_demand {
            jobs.push((stratum, rewriter.on_demand(stratum, &members, &modes)?));
        } else if below > 0 {
            jobs.push((stratum, rewriter.whole(&members)?));
        }
    }
    plan::plan_all(program, base)?;
    for (stratum, jobs) in jobs {
        let data = &mut program.data;
        let (asking, answering) = (firings(data, &jobs.asking), firings(data, &jobs.answering));
        let schedule = &mut data.strata.edit()[stratum].demand;
        (schedule.asking, schedule.answering) = (asking, answering);
    }
    Ok(())
}

fn members(data: &Data, stratum: usize) -> Vec<RelationId> {
    data.relation_ids[data.strata[stratum as u32].relations].to_vec()
}

fn depth_below(data: &Data, members: &[RelationId]) -> u32 {
    let reads = |member: &RelationId| &data.relation_ids[data.relations[member.0].reads];
    let depth = |read: &RelationId| data.strata[data.relations[read.0].stratum].demand.depth;
    members.iter().flat_map(reads).map(depth).max().unwrap_or(0)
}

/// An input is given whole, an `eqrel` merges whole classes, and a constant is computed only once.
fn can_be_partial(data: &Data, stratum: usize) -> bool {
    let stratum = &data.strata[stratum as u32];
    let members = data.relation_ids[stratum.relations].iter();
    let mut members = members.map(|member| &data.relations[member.0]);
    !stratum.constant.is_set() && members.all(|it| !it.is_input() && !it.equivalence.is_set())
}

/// The triggers of the rules of `jobs`, in their order.
fn firings(data: &mut Data, jobs: &[Job]) -> List<Firing> {
    let mut firings = Vec::new();
    for job in jobs {
        let body = data.literals[data.rules[job.rule.0].body].iter();
        let atoms = body.filter(|literal| literal.kind == LiteralKind::Atom);
        let mut read: Vec<_> = atoms.map(|atom| atom.relation).collect();
        read.sort();
        read.dedup();
        let gates = data.relation_ids[data.rules[job.serves.0].gates].to_vec();
        for &delta in &read {
            // A gate is not computed before the rule is first tried.
            let grows = |other: &RelationId| {
                *other != delta && data.relations[other.0].grows() && !gates.contains(other)
            };
            // A relation's triggers are in order of rule.
            let triggers = data.relations[delta.0].triggers;
            let first = data.triggers[triggers].partition_point(|it| it.rule < job.rule);
            let own = triggers.indices().skip(first);
            let own = own.take_while(|&trigger| data.triggers[trigger].rule == job.rule);
            for trigger in own {
                firings.push(Firing {
                    trigger,
                    delta,
                    joins: data.relation_ids.add(read.iter().copied().filter(grows)),
                    serves: job.serves,
                    passes_to: job.passes_to.into(),
                });
            }
        }
    }
    data.firings.add(firings)
}
