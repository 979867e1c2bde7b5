//! One broken line is one error. It hides no other finding, and draws no false one.

use shadelog_facts::Source;
use shadelog_rules::{Analysis, Rules};

use crate::Alone;

/// The lines with an error, and each finding of a lint that is on by default, with its line.
fn outcome(rules: &Rules, text: &str) -> (Vec<usize>, Vec<(usize, String)>) {
    let lints: Vec<_> = rules
        .lints()
        .filter(|it| it.setting("default").is_none())
        .collect();
    let selection = rules.select(lints.iter().map(|it| it.id()));
    let source = Source::written("main", text.to_owned());
    let Ok(module) = shadelog_wgsl::lower(&source, &Alone, selection.wanted()) else {
        panic!("no facts for:\n{text}");
    };
    let line = |offset: usize| text[..offset].matches('\n').count() + 1;
    let places = module.errors.iter().flat_map(|error| &error.location);
    let errors = places.map(|place| line(place.span.start)).collect();
    let (mut analysis, mut findings) = (Analysis::new(rules, &selection, module), Vec::new());
    for lint in lints {
        for finding in analysis.findings(lint).unwrap() {
            let place = analysis.module().locate(finding.at).unwrap();
            findings.push((line(place.span.start), finding.lint.to_owned()));
        }
    }
    findings.sort();
    (errors, findings)
}

/// Its only findings are on the lines that say so.
const KERNEL: &str = "struct Settings {
    count: u32,
    scale: f32,
}
const SIZE = 64u;
@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var<storage, read_write> data: array<f32>;
var<workgroup> tile: array<f32, SIZE>;
fn weigh(x: f32) -> f32 {
    let scaled = x * settings.scale;
    return scaled;
}
@compute @workgroup_size(SIZE)
fn main(@builtin(local_invocation_index) lane: u32) {
    let spare = 1; // unused_variable
    var rounds = lane;
    rounds = settings.count;
    tile[lane] = weigh(data[lane]);
    for (var round = 0u; round < rounds; round++) {
        workgroupBarrier();
    }
    workgroupBarrier();
    var steps = 0;
    while steps < 4 {
        steps += 1;
    }
    switch lane {
        case 0, 1 { data[lane] = tile[lane + 1]; }
        default {}
    }
    if lane < 8 {
        storageBarrier(); // barrier_uniformity
    } else {
        let wrong: u32 = 0.5; // invalid_statement
        _ = wrong;
    }
}
";

fn marked_findings() -> Vec<(usize, String)> {
    let lines = (1..).zip(KERNEL.lines());
    let marked = |(n, line): (usize, &str)| Some((n, line.split_once("// ")?.1.to_owned()));
    lines.filter_map(marked).collect()
}

#[test]
fn a_broken_line_is_one_error_and_changes_no_finding() {
    let slips = [
        ("count: u32,", "count: u32;"),
        ("count: u32,", "count: u32"),
        ("scale: f32,", "scale f32,"),
        ("scale: f32,", "scale: flaot,"),
        ("SIZE = 64u;", "SIZE = 64u"),
        ("SIZE = 64u;", "SIZE = ;"),
        ("@binding(1) var", "@binding(1 var"),
        ("@binding(1) var", "@bindng(1) var"),
        ("read_write> data", "readwrite> data"),
        ("array<f32, SIZE>;", "array<f32, SIZE;"),
        ("fn weigh(x: f32) -> f32", "fn weigh(x f32) -> f32"),
        ("fn weigh(x: f32) -> f32", "fn weigh(x: f32) f32"),
        ("fn weigh(x: f32) -> f32 {", "fn weigh(x: f32"),
        (
            "let scaled = x * settings.scale;",
            "let scaled = x * settings.",
        ),
        (
            "let scaled = x * settings.scale;",
            "float scaled = x * settings.scale;",
        ),
        ("return scaled;", "return scaled +;"),
        ("return scaled;", "return scaeld;"),
        ("return scaled;\n}", "return scaled;\n"),
        ("@workgroup_size(SIZE)", "@workgroup_size(SIZE"),
        ("rounds = settings.count;", "rounds = settings.count +;"),
        ("rounds = settings.count;", "rounds settings.count;"),
        (
            "rounds = settings.count;",
            "rounds = settings.count ? 1 : 2;",
        ),
        ("rounds = settings.count;", "rounds = settings.cuont;"),
        ("rounds = settings.count;", "reset(&rounds);"),
        ("tile[lane] = weigh", "tile[lane = weigh"),
        ("tile[lane] = weigh", "tile[lnae] = weigh"),
        ("weigh(data[lane]);", "wiegh(data[lane]);"),
        ("weigh(data[lane]);", "weigh(data[lane])"),
        ("weigh(data[lane]);", "weigh(data[lane], 2);"),
        ("round < rounds; round++)", "round < rounds round++)"),
        ("workgroupBarrier();\n    var", "workgroupBarrier(\n    var"),
        (
            "workgroupBarrier();\n    var",
            "workgroupBarier();\n    var",
        ),
        ("while steps < 4 {", "while steps < {"),
        ("while steps < 4 {", "while steps <"),
        ("steps += 1;", "steps += ;"),
        ("steps += 1;", "steps + 1;"),
        ("steps += 1;\n    }", "steps += 1;\n"),
        ("case 0, 1 {", "case 0 1 {"),
        ("default {}", "defualt {}"),
        ("} else {", "} else (lane > 9) {"),
        ("_ = wrong;", "if (wrong > 0) return;"),
    ];
    let rules = Rules::built_in();
    assert_eq!(outcome(&rules, KERNEL), (vec![], marked_findings()));
    let is_amiss = |&(whole, broken): &(&str, &str)| {
        let (errors, findings) = outcome(&rules, &KERNEL.replacen(whole, broken, 1));
        (errors.len() != 1 || findings != marked_findings())
            .then(|| format!("{broken:?}: errors on {errors:?}, {findings:?}\n"))
    };
    let amiss: String = slips.iter().filter_map(is_amiss).collect();
    assert!(amiss.is_empty(), "{amiss}");
}

#[test]
fn every_broken_line_is_reported() {
    let text = (KERNEL.replace("64u;", "64u"))
        .replace("x * settings.scale", "x * * ")
        .replace("steps += 1", "stesp += 1")
        .replace("case 0, 1", "case 0,, 1");
    let (errors, findings) = outcome(&Rules::built_in(), &text);
    assert_eq!((errors, findings), (vec![6, 10, 25, 28], marked_findings()));
}

#[test]
fn any_start_of_a_module_has_facts() {
    let rules = Rules::built_in();
    for end in (0..KERNEL.len()).filter(|end| end % 3 == 0) {
        let (errors, _) = outcome(&rules, &KERNEL[..end]);
        assert!(errors.len() <= 2, "{errors:?} in:\n{}", &KERNEL[..end]);
    }
}
