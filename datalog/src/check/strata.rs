//! Groups relations that depend on one another, and refuses cycles through negation.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::program::{Data, Inputs, List, Literal, LiteralKind, RelationId, RuleId, Stratum};
use crate::{Diagnostic, Layer, Program, Span};

/// Each costs a search of its stratum.
const CYCLES_REPORTED: usize = 20;
/// The steps of a cycle that a diagnostic points at.
const STEPS_SHOWN: usize = 12;

/// An atom of a rule.
#[derive(Clone, Copy)]
struct Edge {
    rule: RuleId,
    to: RelationId,
    through: Through,
    span: Span,
}

#[derive(Clone, Copy, PartialEq)]
enum Through {
    Atom,
    Negation,
    Aggregate,
}

/// Fills in the strata, and what each rule and relation reads, for all that `base` lacks.
pub fn stratify(program: &mut Program, base: &Program, diagnostics: &mut Vec<Diagnostic>) {
    let data = &mut program.data;
    let mut edges = vec![Vec::new(); data.relations.len()];
    for (id, rule) in (0..).zip(data.rules.iter()).skip(base.data.rules.len()) {
        collect(
            data,
            RuleId(id),
            &data.literals[rule.body],
            false,
            &mut edges[rule.head.index()],
        );
    }
    let is_new = |members: &Vec<RelationId>| members[0].index() >= base.data.relations.len();
    for members in components(&edges).into_iter().filter(is_new) {
        let stratum = data.strata.len() as u32;
        members
            .iter()
            .for_each(|member| data.relations.edit()[member.index()].stratum = stratum);
        add_stratum(data, &members, &edges);
    }
    report_cycles(program, &edges, diagnostics);
    for ask in program.rules().flat_map(|rule| rule.annotations()) {
        if let Some(asked) = ask
            .asked()
            .map(|id| program.relation(id))
            .filter(|asked| asked.is_recursive())
        {
            let message = format!("`{}` is recursive, so it cannot be asked", asked.name());
            diagnostics.push(Diagnostic::error(ask.span(), message));
        }
    }
}

fn collect(data: &Data, rule: RuleId, body: &[Literal], aggregated: bool, edges: &mut Vec<Edge>) {
    for literal in body {
        collect(data, rule, &data.literals[literal.body], true, edges);
        let through = match literal.kind {
            LiteralKind::Atom | LiteralKind::Negation if aggregated => Through::Aggregate,
            LiteralKind::Atom => Through::Atom,
            LiteralKind::Negation => Through::Negation,
            _ => continue,
        };
        edges.push(Edge {
            rule,
            to: literal.relation,
            through,
            span: literal.span,
        });
    }
}

/// Tarjan's strongly connected components, without recursion. Each comes after those it reads.
fn components(edges: &[Vec<Edge>]) -> Vec<Vec<RelationId>> {
    const UNSEEN: usize = 0;
    const DONE: usize = usize::MAX;
    // The lowest height on `stack` that each relation is known to reach.
    let mut low = vec![UNSEEN; edges.len()];
    let (mut stack, mut components) = (Vec::new(), Vec::new());
    for root in 0..edges.len() {
        let mut path = Vec::new();
        let mut next = Some(root).filter(|&root| low[root] == UNSEEN);
        loop {
            if let Some(node) = next.take() {
                stack.push(RelationId(node as u32));
                low[node] = stack.len();
                path.push((node, stack.len(), 0));
            }
            let Some((node, height, visited)) = path.last_mut() else {
                break;
            };
            match edges[*node].get(*visited).map(|edge| edge.to.index()) {
                Some(to) if low[to] == UNSEEN => next = Some(to),
                Some(to) => {
                    low[*node] = low[*node].min(low[to]);
                    *visited += 1;
                }
                None => {
                    if low[*node] == *height {
                        let mut members = stack.split_off(*height - 1);
                        members.iter().for_each(|member| low[member.index()] = DONE);
                        members.sort();
                        components.push(members);
                    }
                    path.pop();
                }
            }
        }
    }
    components
}

fn add_stratum(data: &mut Data, members: &[RelationId], edges: &[Vec<Edge>]) {
    let (mut base, mut recursive) = (Vec::new(), Vec::new());
    let inside = |edge: &Edge| members.binary_search(&edge.to).is_ok();
    for member in members {
        let mut rest = &edges[member.index()][..];
        let mut reads: Vec<_> = rest.iter().map(|edge| edge.to).collect();
        for rule in data.relations[member.0].rules.indices().map(RuleId) {
            let own;
            (own, rest) = rest.split_at(rest.iter().take_while(|edge| edge.rule == rule).count());
            let mut lower = |positive: bool| -> List<RelationId> {
                let chosen = own
                    .iter()
                    .filter(|edge| !inside(edge) && (edge.through == Through::Atom) == positive);
                data.relation_ids.add(chosen.map(|edge| edge.to))
            };
            let (gates, consults) = (lower(true), lower(false));
            let needs = data.relation_ids[gates]
                .iter()
                .map(|&gate| needs_of(data, gate));
            let needs = needs.fold(Inputs::default(), Inputs::union);
            let stored = &mut data.rules.edit()[rule.index()];
            (stored.needs, stored.gates, stored.consults) = (needs, gates, consults);
            let asked = data.annotations[stored.annotations]
                .iter()
                .flat_map(|a| &data.literals[a.asked]);
            reads.extend(asked.map(|atom| atom.relation));
            if own.iter().any(inside) {
                &mut recursive
            } else {
                &mut base
            }
            .push(rule);
        }
        reads.sort();
        reads.dedup();
        data.relations.edit()[member.index()].reads = data.relation_ids.add(reads);
    }
    let relations = data.relation_ids.add(members.iter().copied());
    let (base, recursive) = (data.rule_ids.add(base), data.rule_ids.add(recursive));
    let constant = is_constant(data, members, edges).into();
    let has_facts = |member: &RelationId| !data.relations[member.0].facts.is_empty();
    let states_facts = members.iter().any(has_facts);
    let needs = data.rule_ids[base]
        .iter()
        .map(|rule| data.rules[rule.0].needs);
    let needs = needs.reduce(Inputs::intersection).filter(|_| !states_facts);
    data.strata.add([Stratum {
        relations,
        base,
        recursive,
        constant,
        states_facts: states_facts.into(),
        needs: needs.unwrap_or_default(),
        demand: Default::default(),
    }]);
}

/// The inputs without whose rows `relation`, which has its stratum, has none.
fn needs_of(data: &Data, relation: RelationId) -> Inputs {
    match &data.relations[relation.0] {
        input if input.is_input() => Inputs::default().with(relation),
        derived => data.strata[derived.stratum].needs,
    }
}

/// Whether no input bears on the rows of `members`, nor on the numbers of the symbols in them.
fn is_constant(data: &Data, members: &[RelationId], edges: &[Vec<Edge>]) -> bool {
    let reads_constant = |edge: &Edge| {
        let lower = data.strata.get(data.relations[edge.to.0].stratum as usize);
        lower.is_none_or(|lower| lower.constant.is_set())
    };
    let is_plain = |literal: &Literal| literal.body.is_empty() && !literal.operator.makes_symbol();
    members.iter().all(|member| {
        let relation = &data.relations[member.0];
        let mut rules = data.rules[relation.rules].iter();
        data.files[relation.span.file].layer == Layer::BuiltIn
            && !(relation.is_input() || relation.equivalence.is_set() || relation.is_given())
            && edges[member.index()].iter().all(reads_constant)
            && rules.all(|rule| data.literals[rule.body].iter().all(is_plain))
    })
}

fn report_cycles(program: &Program, edges: &[Vec<Edge>], diagnostics: &mut Vec<Diagnostic>) {
    let stratum = |relation: RelationId| program.data.relations[relation.0].stratum;
    let head = |edge: &Edge| program.data.rules[edge.rule.0].head;
    let name = |relation| program.relation(relation).name();
    let closes =
        |edge: &&Edge| edge.through != Through::Atom && stratum(head(edge)) == stratum(edge.to);
    for edge in edges.iter().flatten().filter(closes).take(CYCLES_REPORTED) {
        let path = shortest_path(edges, edge.to, head(edge), head);
        let mut cycle = vec![name(head(edge)), name(edge.to)];
        cycle.extend(path.iter().take(STEPS_SHOWN).map(|step| name(step.to)));
        cycle.extend((path.len() > STEPS_SHOWN).then_some("…"));
        let through = if edge.through == Through::Negation {
            "a negation"
        } else {
            "an aggregate"
        };
        let message = format!(
            "`{}` depends on itself through {through}: {}",
            cycle[0],
            cycle.join(" → ")
        );
        let help = format!(
            "`{}` must be complete before it is negated or aggregated",
            cycle[1]
        );
        let steps = path.iter().take(STEPS_SHOWN);
        diagnostics.push(steps.fold(
            Diagnostic::error(edge.span, message).help(help),
            |error, step| {
                error.related(
                    step.span,
                    format!("`{}` reads `{}`", name(head(step)), name(step.to)),
                )
            },
        ));
    }
}

fn shortest_path(
    edges: &[Vec<Edge>],
    from: RelationId,
    to: RelationId,
    head: impl Fn(&Edge) -> RelationId,
) -> Vec<&Edge> {
    let mut reached_by = FxHashMap::from_iter([(from, None)]);
    let mut queue = VecDeque::from([from]);
    while let Some(relation) = queue.pop_front() {
        for edge in &edges[relation.index()] {
            reached_by.entry(edge.to).or_insert_with(|| {
                queue.push_back(edge.to);
                Some(edge)
            });
        }
    }
    let mut path: Vec<_> =
        std::iter::successors(reached_by[&to], |edge| reached_by[&head(edge)]).collect();
    path.reverse();
    path
}
