//! Textbook kernels: silent as written, and flagged when any one of their barriers goes.

use std::fs;

use crate::sandbox::Sandbox;

const BARRIER: &str = "workgroupBarrier();";

#[test]
fn each_barrier_of_each_kernel_is_missed() {
    let sandbox = Sandbox::new(&[]);
    let mut broken = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/kernels")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        let text = fs::read_to_string(&path).unwrap();
        sandbox.write(&format!("right/{name}"), &text);
        for (at, _) in text.match_indices(BARRIER) {
            let name = format!("broken/{at}-{name}");
            sandbox.write(&name, [&text[..at], &text[at + BARRIER.len()..]].concat());
            broken.push(name);
        }
    }
    assert_eq!(sandbox.findings("right"), [""; 0]);

    let found = sandbox.findings("broken");
    assert!(broken.len() > 20);
    for name in broken {
        let is_its_race =
            |line: &String| line.starts_with(&name) && line.ends_with("workgroup_race");
        assert!(found.iter().any(is_its_race), "no race found in {name}");
    }
}

#[test]
fn a_race_is_found_below_a_deep_chain_of_calls() {
    let calls = (1..=200).map(|n| format!("fn f{n}(slot: u32) {{ f{}(slot); }}\n", n - 1));
    let shader = format!(
        "var<workgroup> slots: array<u32, 65>;
fn f0(slot: u32) {{ slots[slot] += 1u; }}
{}@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {{ f200(lane); f200(lane + 1u); }}",
        calls.collect::<String>()
    );
    let sandbox = Sandbox::new(&[("deep.wgsl", &shader)]);
    assert_eq!(
        sandbox.findings("deep.wgsl"),
        ["deep.wgsl:2:20 warning workgroup_race"]
    );
}

#[test]
fn inlining_stops_before_it_multiplies_the_module() {
    let shader = format!(
        "var<workgroup> slots: array<u32, 65>;
fn update(slot: u32) {{ {} }}
@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {{
    slots[lane] = slots[lane + 1u];
    {}
}}",
        "slots[slot] += 1u; ".repeat(1000),
        "update(lane); ".repeat(1000)
    );
    let sandbox = Sandbox::new(&[("wide.wgsl", &shader)]);
    let found = sandbox.findings("--row-limit 500000 wide.wgsl");
    assert_eq!(found, ["wide.wgsl:4:4 info not_analysed"]);
    let unasked = sandbox.findings("--allow workgroup_race,storage_race,wrong_barrier wide.wgsl");
    assert_eq!(unasked, [""; 0]);
}

#[test]
fn a_kernel_with_many_workgroup_variables_is_proved() {
    let each = |line: fn(u32) -> String| (0..2000).map(line).collect::<String>();
    let shader = format!(
        "{}@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) lane: u32) {{ {} }}",
        each(|n| format!("var<workgroup> w{n}: array<u32, 2>;\n")),
        each(|n| format!("w{n}[lane] = w{n}[lane] + 1u; w{n}[lane % 2u] = 0u;\n")),
    );
    let sandbox = Sandbox::new(&[("many.wgsl", &shader)]);
    let run = sandbox.run("analyze --row-limit 2000000 --allow exceeds_default_limit many.wgsl");
    let closing = "no findings. Proved 1 of 1 compute entry point race-free.";
    assert!(run.transcript().contains(closing), "{}", run.transcript());
}

#[test]
fn a_race_between_long_runs_of_accesses_is_shown_without_seeking_a_repair() {
    let each = |line: fn(u32) -> String| (0..70).map(line).collect::<String>();
    let shader = format!(
        "var<workgroup> tile: array<u32, 1024>;
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) lane: u32) {{\n{}{}}}",
        each(|n| format!("tile[lane + {}u] = lane;\n", 4 * n)),
        each(|n| format!("_ = tile[lane + {}u];\n", n + 1)),
    );
    let sandbox = Sandbox::new(&[("long.wgsl", &shader)]);
    let run = sandbox.run("analyze --format short long.wgsl");
    assert!(run.stdout.contains("[workgroup_race]"), "{}", run.stdout);
    assert!(!run.stderr.contains("fixable"), "{}", run.stderr);
}
