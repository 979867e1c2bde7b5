//! Rule files: as programs of their own, and as users' lints on a small shader.

#![no_main]

use shadelog_datalog::{Database, Layer, Source, compile};
use shadelog_fuzz::{ROW_LIMIT, report, visit_error};
use shadelog_rules::{Analysis, Rules};

const SHADER: &str = "
    struct Cell { sum: u32, next: vec2f }
    var<workgroup> cells: array<Cell, 4>;
    fn sync() { workgroupBarrier(); }
    @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) lane: u32) {
        for (var i = 0u; i < lane; i++) { cells[i].sum += 1; sync(); }
    }";

struct Alone;

impl shadelog_wgsl::Host for Alone {}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if text.contains("@[lint") {
        lint(text);
    } else {
        run(text);
    }
});

fn run(text: &str) {
    let (name, layer) = ("fuzz.dl", Layer::User);
    let compiled = compile(&[Source { name, text, layer }]);
    for diagnostic in &compiled.diagnostics {
        assert!(
            text.get(diagnostic.span.range()).is_some(),
            "{diagnostic:?}"
        );
    }
    let Some(program) = compiled.program else {
        return;
    };
    let mut database = Database::new(&program);
    database.set_row_limit(ROW_LIMIT);
    for relation in program.relations() {
        if database.compute(relation.id()).is_err() {
            return;
        }
        if let Some(fact) = database.facts(relation.id()).last() {
            database
                .values(fact)
                .for_each(|value| drop(value.to_string()));
            _ = database.derive(fact);
        }
    }
}

fn lint(text: &str) {
    let loaded = Rules::load([("fuzz.dl", text)], None);
    loaded.warnings.iter().for_each(visit_error);
    let rules = match loaded.rules {
        Ok(rules) => rules,
        Err(errors) => return errors.iter().for_each(visit_error),
    };
    let selection = rules.select_all();
    let source = shadelog_facts::Source::written("shader.wgsl", SHADER);
    let module = shadelog_wgsl::lower(&source, &Alone, selection.wanted()).unwrap();
    let mut analysis = Analysis::new(&rules, &selection, module);
    analysis.database_mut().set_row_limit(ROW_LIMIT);
    report(&rules, analysis);
}
