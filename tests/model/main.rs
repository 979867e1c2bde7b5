//! The model of a program, from each front end and from the builder alone.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/formats.rs"]
mod formats;
mod graphs;
mod machine;
mod meaning;
mod programs;
mod rows;
mod well_formed;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::Index;
use shadelog_facts::{Format, Module, Relation, Source, Wanted};
use shadelog_naga::Ir;

use common::seeded;
use formats::lower;
use rows::Rows;

fn wgsl(text: &str, wanted: Wanted) -> Option<Module> {
    lower(text, Format::Wgsl, wanted).ok()
}

fn naga(text: &str, wanted: Wanted) -> Option<Module> {
    lower(text, Format::Naga, wanted).ok()
}

fn spirv(text: &str, wanted: Wanted) -> Option<Module> {
    lower(text, Format::Spirv, wanted).ok()
}

/// The files of the project that end in `extension`, each with its text.
fn fixtures(extension: &str) -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let walk = ignore::WalkBuilder::new(root.join("tests"))
        .add(root.join("examples"))
        .sort_by_file_name(Ord::cmp)
        .build();
    let paths = walk.map(|entry| entry.unwrap().into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == extension));
    Vec::from_iter(paths.filter_map(|it| Some((it.clone(), std::fs::read_to_string(it).ok()?))))
}

/// Checks the model of each fixture that `lower` takes, and gives the number of their blocks.
fn check_fixtures(extension: &str, lower: impl Fn(&str, Wanted) -> Option<Module>) -> usize {
    let check = |(path, text): (PathBuf, String)| {
        let rows = Rows::of(&lower(&text, Wanted::ALL)?);
        well_formed::check(&rows).unwrap_or_else(|why| panic!("{}: {why}", path.display()));
        Some(rows.all::<3>(Relation::Block).count())
    };
    fixtures(extension).into_iter().filter_map(check).sum()
}

#[test]
fn the_models_of_wgsl_fixtures_are_well_formed() {
    assert!(check_fixtures("wgsl", wgsl) > 500);
}

#[test]
fn their_models_through_naga_are_well_formed() {
    assert!(check_fixtures("wgsl", naga) > 500);
}

#[test]
fn the_models_of_spirv_fixtures_are_well_formed() {
    let assembled = |text: &str, wanted: Wanted| {
        shadelog_spirv::lower_text(Source::written("test.spvasm", text), wanted).ok()
    };
    assert!(check_fixtures("spvasm", assembled) > 10);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_program_means_the_same_in_every_format(seed: u64, a in 0..8u32, b: u32) {
        let text = programs::generate(seed);
        let results = [wgsl, naga, spirv].map(|lower| {
            let rows = Rows::of(&lower(&text, Wanted::ALL).expect(&text));
            well_formed::check(&rows).unwrap_or_else(|why| panic!("{why}\n{text}"));
            machine::run(&rows, &[a, b])
        });
        prop_assert!(results.iter().all(|it| *it == results[0]), "{:?}\n{}", results, text);
    }

    #[test]
    fn the_model_of_a_damaged_program_is_well_formed(seed: u64, changes: [(Index, Index); 3]) {
        let text = programs::generate(seed);
        let mut words = Vec::from_iter(text.split(' '));
        for (to, from) in changes {
            let (to, from) = (to.index(words.len()), from.index(words.len()));
            words[to] = if from % 4 == 0 { "" } else { words[from] };
        }
        let text = words.join(" ");
        if let Some(module) = wgsl(&text, Wanted::ALL) {
            well_formed::check(&Rows::of(&module)).unwrap_or_else(|why| panic!("{why}\n{text}"));
        }
    }

    #[test]
    fn the_model_of_ir_with_wrong_handles_is_well_formed(seed: u64, changes: [(Index, u8); 4]) {
        let module = naga::front::wgsl::parse_str(&programs::generate(seed)).unwrap();
        let mut json = serde_json::to_value(&module).unwrap();
        for (which, handle) in changes {
            let mut numbers = numbers(&mut json);
            *numbers.swap_remove(which.index(numbers.len())) = (handle / 2).into();
        }
        if let Ok(module) = serde_json::from_value(json)
            && let Ok(ir) = Ir::copy(&module)
            && let Ok(module) = shadelog_naga::lower("test.ron", &Arc::new(ir), Wanted::ALL)
        {
            prop_assert_eq!(well_formed::check(&Rows::of(&module)), Ok(()));
        }
    }
}

fn numbers(json: &mut serde_json::Value) -> Vec<&mut serde_json::Value> {
    match json {
        serde_json::Value::Number(_) => vec![json],
        serde_json::Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        serde_json::Value::Object(fields) => fields.values_mut().flat_map(numbers).collect(),
        _ => Vec::new(),
    }
}
