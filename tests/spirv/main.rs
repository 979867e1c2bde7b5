//! SPIR-V, from text or words through the rules to findings and linked modules.

mod command;
#[path = "../common/mod.rs"]
mod common;
mod equivalence;
mod facts;
mod linking;
mod model;
mod reading;
mod robustness;
mod sources;
mod uniformity;
mod unused;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use shadelog_facts::{InputError, Module, Node, Relation, Source};
use shadelog_rules::{Analysis, Detail, Rules};
use shadelog_spirv::{Linker, Product, Spirv};

use common::seeded;

static RULES: LazyLock<Rules> = LazyLock::new(Rules::built_in);

/// What glslang makes of a loop that calls a function which samples, with `-g`.
const BLEND: &str = include_str!("../fixtures/spirv/blend.spvasm");

const PRELUDE: &str = "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450\n";

/// A finding, with its notes.
#[derive(Debug, PartialEq)]
struct Found {
    lint: String,
    entity: String,
    message: String,
    notes: Vec<String>,
}

fn lower(text: &str) -> Result<Module, Vec<InputError>> {
    shadelog_spirv::lower_text(Source::written("test.spvasm", text), RULES.all_facts())
}

/// The findings of every lint in `module`, and the rows of the built-in `relation`.
fn run(mut module: Module, relation: &str) -> (Vec<Found>, Vec<Vec<u32>>) {
    for lint in RULES.lints() {
        let name = module.facts.symbol(lint.name());
        module.facts.requested_lint(name);
    }
    for &relation in Relation::ALL {
        let rows = module.facts.cells(relation).chunks(relation.arity());
        let distinct = BTreeSet::from_iter(rows.clone());
        assert_eq!(
            distinct.len(),
            rows.len(),
            "`{}` repeats a row",
            relation.name()
        );
    }
    let rules = &*RULES;
    let mut analysis = Analysis::new(rules, &rules.select_all(), module);
    let mut found = Vec::new();
    for lint in rules.lints() {
        for finding in analysis.findings(lint).unwrap() {
            let notes = analysis.story(finding.fact, Detail::All).unwrap().notes;
            let place = analysis.module().locate(finding.at).unwrap();
            found.push(Found {
                lint: finding.lint.into(),
                entity: place.entity.unwrap_or_default(),
                message: finding.message,
                notes: notes.into_iter().map(|note| note.message).collect(),
            });
        }
    }
    let rows = analysis
        .rows(rules.built_in_relation(relation).unwrap().id())
        .unwrap();
    (found, rows.map(|(_, row)| row.to_vec()).collect())
}

fn findings(module: Module) -> Vec<Found> {
    run(module, "module_format").0
}

/// The entities at which lints whose names contain `lint` fire in `text`.
fn entities(text: &str, lint: &str) -> Vec<String> {
    let found = findings(lower(text).unwrap()).into_iter();
    found
        .filter(|f| f.lint.contains(lint))
        .map(|f| f.entity)
        .collect()
}

/// The findings of linking `modules`, and the output or why there is none.
fn link_modules(modules: Vec<Spirv>) -> (Vec<Found>, Result<Vec<u8>, String>) {
    let (linker, module) = Linker::new(modules, RULES.all_facts());
    let (found, rows) = run(module, "link_replacement");
    let replacements = Vec::from_iter(rows.iter().map(|row| (Node(row[0]), Node(row[1]))));
    (
        found,
        linker
            .write(&replacements, Product::Library)
            .map_err(|(_, error)| error.message),
    )
}

fn link(texts: &[&str]) -> (Vec<Found>, Result<Vec<u8>, String>) {
    let read = |text: &&str| Spirv::from_text(Source::written("test.spvasm", *text)).unwrap();
    link_modules(texts.iter().map(read).collect())
}

/// The binary form of `text`.
fn assemble(text: &str) -> Vec<u8> {
    link(&[text]).1.unwrap()
}

/// The listing of a binary.
fn listing(bytes: &[u8]) -> String {
    let module = shadelog_spirv::lower_binary("test.spv", bytes, RULES.all_facts()).unwrap();
    module.locate(Node(0)).unwrap().source.text.clone()
}
