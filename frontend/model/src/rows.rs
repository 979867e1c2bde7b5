//! Writes the model as facts.

use shadelog_facts::{Block, Facts, Operator, Relation, Value};

use crate::control::Body;
use crate::dominators::{self, Span, Tree};
use crate::graph::Graph;
use crate::loops::Loops;
use crate::rename::Ssa;
use crate::values::{Detail, ORDERED, Values};
use crate::{Budget, Literal, Val};

/// Writes the blocks, their edges, their dominators and their statements. Returns their nodes.
pub(crate) fn blocks(
    body: &Body,
    graph: &Graph,
    tree: &Tree,
    loops: &Loops,
    facts: &mut Facts,
) -> Vec<Block> {
    let order = loops.order();
    let mut blocks = Vec::with_capacity(graph.len());
    for (at, label) in graph.labels.iter().enumerate() {
        let source = body.drafts[label.index()].source;
        let block = Block(facts.node_at(source));
        let Span { first, last } = tree.spans[at];
        facts.made_from(block, source);
        facts.block(block, body.function, order[at]);
        facts.dominator_span(block, first as i32, last as i32);
        match tree.parents[at] {
            Some(parent) => facts.immediate_dominator(block, blocks[parent]),
            None => facts.entry_block(body.function, block),
        }
        blocks.push(block);
    }
    for (from, to) in graph.successors.pairs() {
        facts.block_edge(blocks[from], blocks[to]);
        if order[to] <= order[from] {
            facts.back_edge(blocks[from], blocks[to]);
        }
    }
    let mut counts = vec![0; graph.len()];
    for &(label, statement) in &body.statements {
        if let Some(block) = graph.block(label) {
            facts.statement_block(statement, blocks[block]);
            facts.statement_order(statement, blocks[block], counts[block]);
            counts[block] += 1;
        }
    }
    blocks
}

/// Writes the loops, and the post-dominators, which depend on them.
pub(crate) fn loops(
    graph: &Graph,
    tree: &Tree,
    loops: &Loops,
    blocks: &[Block],
    facts: &mut Facts,
    budget: &mut Budget,
) -> Option<()> {
    let mut is_end = Vec::with_capacity(graph.len());
    for (at, &block) in blocks.iter().enumerate() {
        if let Some(header) = loops.innermost[at] {
            facts.innermost_loop(block, blocks[header]);
        }
        if let Some(outer) = loops.outer[at] {
            facts.outer_loop(block, blocks[outer]);
        }
        is_end.push(graph.successors[at].is_empty() || loops.innermost[at] == Some(at));
    }
    for (from, to) in graph.successors.pairs() {
        for header in loops.left(from, to, tree) {
            budget.spend(1)?;
            facts.loop_exit(blocks[header], blocks[from], blocks[to]);
            is_end[header] = false;
        }
    }
    if graph.len() > 1 && facts.wants(Relation::ImmediatePostDominator) {
        let ends = (0..graph.len()).filter(|&block| is_end[block]);
        for (&block, after) in blocks.iter().zip(dominators::post(graph, ends)) {
            if let Some(after) = after {
                facts.immediate_post_dominator(block, blocks[after]);
            }
        }
    }
    Some(())
}

/// Writes the instructions, and all else that names them.
pub(crate) fn code(
    body: &Body,
    graph: &Graph,
    blocks: &[Block],
    ssa: Ssa,
    values: &mut Values,
    facts: &mut Facts,
) {
    let mut phis = ssa.phis.iter().peekable();
    for (at, &block) in blocks.iter().enumerate() {
        let phis = std::iter::from_fn(|| phis.next_if(|it| it.0 == at).map(|it| &it.1));
        for (position, &v) in (0..).zip(phis.chain(&ssa.code[ssa.stretches[at].clone()])) {
            let node = values.number(v, facts);
            facts.instruction(node, block, position);
            value(v, node, values, facts);
        }
    }
    for (phi, from, x) in ssa.phi_inputs {
        let (phi, x) = (values.node(phi, facts), values.node(x, facts));
        facts.phi_input(phi, blocks[from], x);
    }
    for (reader, definition) in ssa.last_stores {
        let (reader, definition) = (values.node(reader, facts), values.node(definition, facts));
        facts.last_store(reader, definition);
    }
    for local in body.locals.iter().filter(|local| !local.escapes) {
        facts.ssa_local(local.variable);
    }
    for &(label, (e, v)) in &body.expressions {
        if graph.block(label).is_some() && values[v].span.is_somewhere() {
            let v = values.node(values[v].same.unwrap_or(v), facts);
            facts.expression_value(e, v);
        }
    }
    conditions(body, graph, blocks, values, facts);
    unplaced(values, facts);
}

fn conditions(
    body: &Body,
    graph: &Graph,
    blocks: &[Block],
    values: &mut Values,
    facts: &mut Facts,
) {
    let cases = graph.by_block(body.cases.iter());
    for (at, label) in graph.labels.iter().enumerate() {
        let Some(test) = body.drafts[label.index()].test else {
            continue;
        };
        let subject = values.node(values.operands(test)[0], facts);
        let (from, to) = (blocks[at], |edge: usize| blocks[graph.successors[at][edge]]);
        if values[test].op == Operator::Branch {
            facts.branch_edge(from, to(0), subject, 1);
            facts.branch_edge(from, to(1), subject, 0);
            continue;
        }
        facts.default_edge(from, to(0), subject);
        let mut cases = cases[at].to_vec();
        cases.sort_unstable();
        cases.dedup();
        for (edge, label) in cases {
            let label = values.seen_from(label, Span::MODULE);
            let label = values.node(label, facts);
            facts.case_edge(from, to(edge), subject, label);
        }
    }
}

/// Writes the values in no block that rows have named so far.
pub(crate) fn unplaced(values: &mut Values, facts: &mut Facts) {
    while let Some(v) = values.unwritten.pop() {
        let node = values.node(v, facts);
        value(v, node, values, facts);
    }
}

fn value(v: Val, node: Value, values: &mut Values, facts: &mut Facts) {
    let data = &values[v];
    let (op, of, detail, root) = (data.op, data.of, data.detail, data.root);
    facts.operation(node, op, of.kind);
    facts.made_from(node, of.source);
    if let Some(ty) = of.ty {
        facts.value_type(node, ty);
    }
    if let Some(Detail::Root(root) | Detail::Local(root, _)) = root.map(|it| values[it].detail) {
        facts.pointer_root(node, root);
    }
    let mut first = [node; 2];
    for position in 0..values.operands(v).len() {
        let operand = values.node(values.operands(v)[position], facts);
        facts.operand(node, position as i32, operand);
        if let Some(slot) = first.get_mut(position) {
            *slot = operand;
        }
    }
    match op {
        Operator::Load => facts.load(node, first[0]),
        Operator::Store | Operator::Declare => facts.store(node, first[0], first[1]),
        _ => {}
    }
    match detail {
        Detail::None => {}
        Detail::Literal(_) => match values.literal(v) {
            Some(Literal::Int(n)) if (i32::MIN.into()..=u32::MAX.into()).contains(&n) => {
                facts.literal_int(node, n as i32);
            }
            Some(Literal::Float(x)) => facts.literal_float(node, x),
            Some(Literal::Bool(holds)) => facts.literal_bool(node, holds.into()),
            Some(Literal::Int(_)) | None => {}
        },
        Detail::Declared(declaration, builtin) => {
            facts.declared_as(node, declaration);
            if let Some(name) = builtin {
                facts.builtin_input(node, name);
            }
        }
        Detail::Root(variable) | Detail::Local(variable, _) | Detail::Version(variable, _) => {
            facts.declared_as(node, variable);
        }
        Detail::Callee(function) => facts.callee(node, function),
        Detail::Intrinsic(name) => facts.intrinsic(node, name),
        Detail::Atomic(name, access) => {
            facts.intrinsic(node, name);
            facts.atomic(node, first[0], access);
        }
        Detail::Barrier(scope, orders) => {
            facts.barrier_scope(node, scope);
            for (space, _) in ORDERED.into_iter().zip(orders).filter(|&(_, it)| it) {
                facts.barrier_memory(node, space);
            }
        }
    }
}
