//! Lints, examples and relations hold for the formats that their pages list, and for no others.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use shadelog_datalog::{Layer, Relation};
use shadelog_facts::Format;
use shadelog_rules::{Analysis, Lint, Rules, title};

use crate::lower;

fn path(within: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(within)
}

/// The text of each file of `folder` that ends in `suffix`, by the rest of its name.
fn files(folder: &str, suffix: &str) -> BTreeMap<String, String> {
    let file = |entry: fs::DirEntry| {
        let name = entry.file_name().to_str()?.strip_suffix(suffix)?.to_owned();
        Some((name, fs::read_to_string(entry.path()).unwrap()))
    };
    let entries = fs::read_dir(path(folder)).unwrap().flatten();
    entries.filter_map(file).collect()
}

/// The functions in which `lint` finds something. A finding outside all functions has no name.
fn flagged(
    rules: &Rules,
    lint: Lint,
    text: &str,
    format: Format,
) -> Result<BTreeSet<String>, String> {
    let selection = rules.select_lints([lint].into_iter());
    let mut module = lower(text, format, selection.wanted())?;
    let name = module.facts.symbol(lint.name());
    module.facts.enabled_lint(name);
    module.facts.requested_lint(name);
    let mut analysis = Analysis::new(rules, &selection, module);
    let nodes = Vec::from_iter(analysis.findings(lint).unwrap().iter().map(|it| it.at));
    let functions = analysis.functions_around(&nodes).into_iter();
    Ok(functions
        .map(|it| it.unwrap_or_default().to_owned())
        .collect())
}

/// How the findings of `lint` on `text` differ between WGSL and what naga makes of it.
fn disagreements(rules: &Rules, lint: Lint, text: &str) -> Vec<String> {
    // Comments do not survive translation.
    let text = &text.replace("shadelog: assume", "");
    let in_wgsl = flagged(rules, lint, text, Format::Wgsl).unwrap();
    assert!(!in_wgsl.is_empty(), "{}", lint.name());
    let compare = |format| {
        let is_listed = rules.formats(lint.relation()).contains(format);
        let agrees = |found: &Result<BTreeSet<_>, _>| match found {
            Ok(found) if is_listed => *found == in_wgsl,
            Ok(found) => found.is_empty(),
            Err(_) => !is_listed,
        };
        let found = flagged(rules, lint, text, format);
        let (name, format) = (lint.name(), title(format));
        (!agrees(&found)).then(|| format!("{name}: {in_wgsl:?}, but in {format} {found:?}"))
    };
    Vec::from_iter(
        [Format::Naga, Format::Spirv]
            .into_iter()
            .filter_map(compare),
    )
}

#[test]
fn each_fixture_has_the_same_findings_in_every_format_that_its_lint_lists() {
    let (rules, fixtures) = (Rules::built_in(), files("tests/lints", ".wgsl"));
    let is_portable = |lint: &Lint| {
        let formats = rules.formats(lint.relation());
        formats.contains(Format::Wgsl) && formats.contains(Format::Naga)
    };
    assert!(rules.lints().filter(is_portable).count() > 15);
    let faults = rules.lints().flat_map(|lint| {
        let text = fixtures.get(lint.name());
        text.map_or(Vec::new(), |text| disagreements(&rules, lint, text))
    });
    assert_eq!(Vec::from_iter(faults), [""; 0]);
}

const PORTABLE_EXAMPLES: [&str; 5] = [
    "dead_store",
    "dependent_texture_read",
    "loop_invariant_sample",
    "read_before_assignment",
    "too_large_for_f16",
];

#[test]
fn the_examples_of_the_library_are_short_and_hold_for_every_format() {
    let (sources, fixtures) = (
        files("examples/rules", ".dl"),
        files("examples/rules", ".wgsl"),
    );
    assert!(sources["long_type_name"].lines().count() <= 12);
    for name in PORTABLE_EXAMPLES {
        assert!(sources[name].lines().count() <= 12, "{name}");
        let rules = Rules::load([(name, &*sources[name])], None)
            .rules
            .ok()
            .unwrap();
        let lint = rules.lint(name).unwrap();
        assert_eq!(
            rules.formats(lint.relation()).to_string(),
            "WGSL, naga IR, SPIR-V"
        );
        assert_eq!(disagreements(&rules, lint, &fixtures[name]), [""; 0]);
    }
}

#[test]
fn a_copy_of_a_built_in_lint_works_as_a_users_rule() {
    let (sources, fixtures) = (files("rules/lints", ".dl"), files("tests/lints", ".wgsl"));
    // These have instances of the library's components.
    for name in ["index_out_of_range", "non_atomic_shared_update"] {
        let copy = sources[name].replace(name, "copy");
        let loaded = Rules::load([("copy.dl", &*copy)], None).rules;
        let rules = loaded.unwrap_or_else(|errors| panic!("{name}: {errors:?}"));
        let [original, copy] = [name, "copy"].map(|lint| {
            flagged(
                &rules,
                rules.lint(lint).unwrap(),
                &fixtures[name],
                Format::Wgsl,
            )
        });
        assert_eq!(copy, original, "{name}");
    }
}

#[test]
fn each_relation_has_rows_in_the_formats_that_it_lists() {
    let rules = Rules::built_in();
    let relations = rules.program().relations().filter(|&it| {
        let is_function = it.annotation("given").is_some();
        it.is_public() && it.layer() == Layer::BuiltIn && Lint::of(it).is_none() && !is_function
    });
    let relations = Vec::from_iter(relations);
    let selection = rules.select(relations.iter().map(|it| it.id()));
    let filled = |format| {
        let module = lower(include_str!("everything.wgsl"), format, selection.wanted());
        let mut analysis = Analysis::new(&rules, &selection, module.unwrap());
        let has_rows = |it: &&Relation| analysis.rows(it.id()).unwrap().len() > 0;
        BTreeSet::from_iter(relations.iter().filter(has_rows).map(|it| it.name()))
    };
    // The rest are for modules with faults, flags or overrides, or come from the driver.
    let in_wgsl = filled(Format::Wgsl);
    assert!(in_wgsl.len() * 10 > relations.len() * 8);
    let mut faults = Vec::new();
    for &format in Format::ALL {
        let filled = filled(format);
        for &relation in &relations {
            let (name, is_listed) = (relation.name(), rules.formats(relation).contains(format));
            match (is_listed, filled.contains(name)) {
                (false, true) => faults.push(format!("{name} omits {}", title(format))),
                (true, false) if in_wgsl.contains(name) => {
                    faults.push(format!("{name} is empty in {}", title(format)))
                }
                _ => {}
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn the_default_lints_build_no_model_for_an_ordinary_fragment_shader() {
    let text = "
        @group(0) @binding(0) var<uniform> lights: array<vec4f, 8>;
        @group(0) @binding(1) var<uniform> count: u32;
        var<private> chosen: i32;

        @fragment fn paint() -> @location(0) vec4f {
            var sum = lights[chosen / 4];
            for (var i = 0; i < 8; i++) { sum += lights[i]; }
            for (var i = 0u; i < count; i = i + 1) { sum += lights[i]; }
            var n = count;
            loop { let left = n; if left > 0 {} else { break; } continuing { n = left - 1; } }
            if sum.x == 0 { return vec4f(); }
            return sum;
        }";
    let builds_model = |text: &str| {
        let rules = Rules::built_in();
        let lints = || rules.lints().filter(|it| it.is_on_by_default());
        let selection = rules.select_lints(lints());
        let module = lower(text, Format::Wgsl, selection.wanted()).unwrap();
        let mut analysis = Analysis::new(&rules, &selection, module);
        lints().for_each(|lint| _ = analysis.findings(lint).unwrap());
        let blocks = rules.built_in_relation("block").unwrap();
        analysis.database().rows(blocks.id()).len() > 0
    };
    assert!(!builds_model(text));
    assert!(builds_model(&text.replace("i < 8", "i < 9")));
}
