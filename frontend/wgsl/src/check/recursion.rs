//! Declarations that need themselves, which WGSL forbids.

use shadelog_facts::Symbols;

use super::program::Program;
use crate::arena::Id;
use crate::fault::Fault;
use crate::syntax::ast::{Ast, Decl};

/// A longer cycle is shown by its start.
const MOST_NOTES: usize = 20;

/// The first cycle of calls. Other cycles show while their declarations are checked.
pub(super) fn find(program: &Program, symbols: &Symbols) -> Option<Fault> {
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
    let mut path = Vec::new();
    for root in 0..count {
        let mut next = Some(root);
        loop {
            match next.map(|function| (function, states[function])) {
                Some((function, State::New)) => {
                    states[function] = State::OnPath(path.len());
                    path.push(function);
                }
                Some((_, State::OnPath(start))) => {
                    let cycle: Vec<_> = path[start..]
                        .iter()
                        .map(|&f| Decl::Function(Id::new(f)))
                        .collect();
                    return Some(fault(&program.ast, symbols, &cycle));
                }
                Some((_, State::Done)) => {}
                None => states[path.pop()?] = State::Done,
            }
            let Some(&caller) = path.last() else { break };
            next = callees[caller].pop();
        }
    }
    None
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
