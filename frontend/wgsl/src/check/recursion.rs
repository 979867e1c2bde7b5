//! Declarations that need themselves, which WGSL forbids.

use rustc_hash::FxHashSet;
use shadelog_facts::Symbols;

use super::program::{Meaning, Program};
use crate::arena::Id;
use crate::fault::Fault;
use crate::syntax::ast::{Ast, Decl};

/// A longer cycle is shown by its start.
const MOST_NOTES: usize = 20;

/// A fault for each function at which a cycle of calls starts. The calls that close a cycle become
/// unknown, so that the facts hold none. Other cycles show while their declarations are checked.
pub(super) fn cut(program: &mut Program, symbols: &Symbols) -> Vec<Fault> {
    #[derive(Clone, Copy)]
    enum State {
        New,
        OnPath(usize),
        Done,
    }
    let count = program.ast.functions.len();
    let mut callees = vec![Vec::new(); count];
    for reference in program.references.iter().rev() {
        if let (Decl::Function(caller), Decl::Function(callee)) = reference {
            callees[caller.index()].push(callee.index());
        }
    }
    let mut states = vec![State::New; count];
    let (mut path, mut faults) = (Vec::new(), Vec::new());
    let (mut starts, mut closing) = (FxHashSet::default(), FxHashSet::default());
    for root in 0..count {
        let mut next = Some(root);
        loop {
            match next.map(|function| (function, states[function])) {
                Some((function, State::New)) => {
                    states[function] = State::OnPath(path.len());
                    path.push(function);
                }
                Some((callee, State::OnPath(start))) => {
                    closing.insert((path[path.len() - 1], callee));
                    if starts.insert(callee) && faults.len() <= crate::limits::ERRORS {
                        let members = path[start..].iter().map(|&f| Decl::Function(Id::new(f)));
                        faults.push(fault(&program.ast, symbols, &members.collect::<Vec<_>>()));
                    }
                }
                Some((_, State::Done)) => {}
                None => path
                    .pop()
                    .into_iter()
                    .for_each(|done| states[done] = State::Done),
            }
            let Some(&caller) = path.last() else { break };
            next = callees[caller].pop();
        }
    }
    if !closing.is_empty() {
        for id in (0..program.exprs.len()).map(Id::new) {
            let info = &mut program.exprs[id];
            if let (Some(caller), Meaning::Call(callee)) = (info.function, info.meaning)
                && closing.contains(&(caller.index(), callee.index()))
            {
                info.meaning = Meaning::Unknown;
                program.incomplete.insert(Decl::Function(caller));
            }
        }
    }
    faults
}

/// The error for `cycle`, in which each declaration needs the next and the last needs the first.
pub(super) fn fault(ast: &Ast, symbols: &Symbols, cycle: &[Decl]) -> Fault {
    let name = |index: usize| symbols.text(cycle[index % cycle.len()].ident(ast).name);
    let verb = if matches!(cycle[0], Decl::Function(_)) {
        "calls"
    } else {
        "refers to"
    };
    let through = if cycle.len() > 1 {
        format!(", through `{}`", name(1))
    } else {
        String::new()
    };
    let message = format!("`{}` is recursive: it {verb} itself{through}", name(0));
    let fault = Fault::new(cycle[0].ident(ast).span, message)
        .help("WGSL allows no cycle among declarations");
    cycle
        .iter()
        .enumerate()
        .skip(1)
        .take(MOST_NOTES)
        .fold(fault, |fault, (index, decl)| {
            fault.note(
                decl.ident(ast).span,
                format!("`{}` {verb} `{}`", name(index), name(index + 1)),
            )
        })
}
