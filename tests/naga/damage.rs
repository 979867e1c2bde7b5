//! Sound modules, damaged at random: the fault is found, and nothing panics.

use std::ops::Range;
use std::panic::catch_unwind;
use std::sync::{Arc, LazyLock};

use naga::compact::KeepUnused;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Block, Span, Statement};
use proptest::prelude::*;
use proptest::sample::Index;
use shadelog_naga::{Encoding, Ir};

use crate::support::*;

/// Modules in which a statement needs every expression, so that every `Emit` matters.
static LEAN: LazyLock<[naga::Module; 3]> = LazyLock::new(|| {
    SHADERS.map(|shader| {
        let mut module = parse(shader);
        functions(&mut module).for_each(|(_, f)| f.named_expressions.clear());
        naga::compact::compact(&mut module, KeepUnused::No);
        module
    })
});

/// Each module as RON, with the places of its integers. Working on the text owes nothing to the
/// front end's idea of where handles are.
static TEXTS: LazyLock<[(String, Vec<Range<usize>>); 3]> = LazyLock::new(|| {
    SHADERS.map(|shader| {
        let text = to_ron(&parse(shader)).replace("    ", "");
        let words = text.split(|c: char| !c.is_alphanumeric() && !"_.-".contains(c));
        let integers = words
            .filter(|word| word.parse::<u32>().is_ok())
            .map(|word| {
                let start = word.as_ptr().addr() - text.as_ptr().addr();
                start..start + word.len()
            });
        let integers = integers.collect();
        (text, integers)
    })
});

fn functions(module: &mut naga::Module) -> impl Iterator<Item = (String, &mut naga::Function)> {
    let functions = module
        .functions
        .iter_mut()
        .map(|(handle, f)| (format!("functions{handle:?}"), f));
    let entries = module.entry_points.iter_mut().enumerate();
    functions.chain(
        entries.map(|(index, entry)| (format!("entry_points[{index}]"), &mut entry.function)),
    )
}

fn statements<'a>(block: &'a mut Block, all: &mut Vec<&'a mut Statement>) {
    for statement in block.iter_mut() {
        match statement {
            Statement::Block(inner) => statements(inner, all),
            Statement::If {
                accept: first,
                reject: second,
                ..
            }
            | Statement::Loop {
                body: first,
                continuing: second,
                ..
            } => {
                statements(first, all);
                statements(second, all);
            }
            Statement::Switch { cases, .. } => cases
                .iter_mut()
                .for_each(|case| statements(&mut case.body, all)),
            _ => all.push(statement),
        }
    }
}

/// Takes an `Emit` out of a function, lets `then` do more damage with it, and gives the entities that
/// it covered with the findings.
fn without_emit(
    (shader, function, emit): (Index, Index, Index),
    then: impl FnOnce(&mut Block, Statement),
) -> Option<(Vec<String>, naga::Module)> {
    let mut module = shader.get(&*LEAN).clone();
    let mut functions: Vec<_> = functions(&mut module).collect();
    let (path, function) = function.get_mut(&mut functions);
    let mut emits = Vec::new();
    statements(&mut function.body, &mut emits);
    emits.retain(|s| matches!(s, Statement::Emit(range) if range.first_and_last().is_some()));
    let taken = std::mem::replace(
        *(!emits.is_empty()).then(|| emit.get_mut(&mut emits))?,
        Statement::Block(Block::new()),
    );
    let Statement::Emit(range) = taken.clone() else {
        unreachable!()
    };
    let covered = range.map(|e| format!("{path}.expressions{e:?}")).collect();
    then(&mut function.body, taken);
    Some((covered, module))
}

/// Whether there are findings, and all say that one of `covered` is missing.
fn only_misses(module: &naga::Module, covered: &[String]) -> bool {
    let found = findings(&hold(module), &[&HANDLE_LINTS[..], &EMIT_LINTS].concat());
    !found.is_empty()
        && found
            .iter()
            .all(|f| f.lint == "unemitted_expression" && covered.contains(&f.entity))
}

/// The module with some of its integers replaced, if that can be read.
fn with_integers(shader: Index, changes: &[(Index, u32)]) -> Option<Arc<Ir>> {
    let (text, integers) = shader.get(&*TEXTS);
    let mut changes: Vec<_> = changes
        .iter()
        .map(|(which, value)| (which.get(integers), value))
        .collect();
    changes.sort_by_key(|(place, _)| std::cmp::Reverse(place.start));
    changes.dedup_by_key(|(place, _)| place.start);
    let mut text = text.clone();
    for (place, value) in changes {
        text.replace_range(place.clone(), &value.to_string());
    }
    Ir::read(&text, Encoding::Ron).ok().map(Arc::new)
}

/// naga's verdict, unless it panics.
fn validate(module: &naga::Module) -> Option<Result<(), String>> {
    let validate = || Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module);
    catch_unwind(validate)
        .ok()
        .map(|verdict| verdict.map(drop).map_err(|error| format!("{error:?}")))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_dropped_emit_is_found(choice: (Index, Index, Index)) {
        let (covered, module) = without_emit(choice, |_, _| {}).ok_or(TestCaseError::reject("no emit"))?;
        prop_assert!(only_misses(&module, &covered));
    }

    #[test]
    fn an_emit_moved_to_the_end_is_found(choice: (Index, Index, Index)) {
        let moved = without_emit(choice, |body, emit| body.push(emit, Span::UNDEFINED));
        let (covered, module) = moved.ok_or(TestCaseError::reject("no emit"))?;
        let found = brief(&hold(&module), &EMIT_LINTS);
        let last = format!("unemitted_expression {}", covered.last().unwrap());
        prop_assert!(found.contains(&last), "{found:?}");
    }

    #[test]
    fn an_emit_moved_into_a_block_of_its_own_is_found(choice: (Index, Index, Index), place: Index) {
        let moved = without_emit(choice, |body, emit| {
            let mut all = Vec::new();
            statements(body, &mut all);
            if !all.is_empty() {
                let before = place.get_mut(&mut all);
                **before = Statement::Block(vec![Statement::Block(vec![emit].into()), before.clone()].into());
            }
        });
        let (covered, module) = moved.ok_or(TestCaseError::reject("no emit"))?;
        let found = brief(&hold(&module), &EMIT_LINTS);
        let last = format!("unemitted_expression {}", covered.last().unwrap());
        prop_assert!(found.contains(&last), "{found:?}");
    }

    #[test]
    fn a_repeated_emit_is_found(choice: (Index, Index, Index)) {
        let repeated = without_emit(choice, |body, emit| body.splice(0..0, vec![emit.clone(), emit].into()));
        let (covered, module) = repeated.ok_or(TestCaseError::reject("no emit"))?;
        let expected: Vec<_> = covered.iter().map(|e| format!("invalid_emit {e}")).collect();
        prop_assert_eq!(brief(&hold(&module), &["invalid_emit"]), expected);
    }

    #[test]
    fn an_integer_out_of_range_dangles_just_if_it_is_a_handle(shader: Index, which: Index) {
        let ir = with_integers(shader, &[(which, 777_777)]).ok_or(TestCaseError::reject("unreadable"))?;
        // `Debug` puts handles in brackets, and nothing else but the size of a workgroup.
        let debug = format!("{:?}", **ir);
        let is_handle = ["[777777]", "..777777]", "FunctionArgument(777777)"].iter().any(|form| debug.contains(form));
        prop_assert_eq!(!brief(&ir, &["dangling_handle"]).is_empty(), is_handle);
        prop_assert!(!is_handle || shadelog::check(&ir).is_err());
    }

    #[test]
    fn a_redirected_handle_is_found_wherever_naga_finds_it(
        shader: Index,
        changes in prop::collection::vec((any::<Index>(), 0..40_u32), 1..4),
    ) {
        let ir = with_integers(shader, &changes).ok_or(TestCaseError::reject("unreadable"))?;
        let passes = shadelog::check(&ir).is_ok();
        match validate(&ir) {
            Some(Err(error)) if ["InvalidHandle", "NotInScope", "AlreadyInScope", "EmitResult"].iter().any(|kind| error.contains(kind)) => {
                prop_assert!(!passes, "{error}");
            }
            Some(Ok(())) => prop_assert_eq!(brief(&ir, &["forward_reference", "handle_cycle"]), [""; 0]),
            _ => {}
        }
    }
}
