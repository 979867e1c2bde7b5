//! Uniformity in WGSL, through the command.

#[path = "../common/mod.rs"]
mod common;
mod filters;
mod reports;
mod sources;
mod tint;
mod traps;

use common::Sandbox;

/// What every case may use. `pv` varies, `u` is uniform, and `need` takes only a uniform value.
const PRELUDE: &str = "
    var<private> pv: u32;
    override u: bool;
    fn put(p: ptr<function, u32>) -> u32 { *p = 0; return 0; }
    fn spoil(p: ptr<function, u32>) -> u32 { *p = pv; return 0; }
    fn peek(p: ptr<function, u32>) -> u32 { return *p; }
    fn need(value: u32) { if value == 0 { workgroupBarrier(); } }";

/// What `analyze` prints for `shader`.
fn analyze(shader: &str, format: &str) -> String {
    let arguments = format!("analyze - --stdin-name shader.wgsl --format {format}");
    Sandbox::new(&[])
        .run_with_stdin(&arguments, shader.as_bytes())
        .stdout
}

/// The severity and the first word of each finding about uniformity, in the order of the text.
#[track_caller]
fn findings(shader: &str) -> Vec<String> {
    let report: serde_json::Value = serde_json::from_str(&analyze(shader, "json")).unwrap();
    let mut found = Vec::new();
    for diagnostic in report["diagnostics"].as_array().unwrap() {
        let [rule, severity, message] =
            ["rule", "severity", "message"].map(|key| diagnostic[key].as_str().unwrap());
        assert_ne!(rule, "invalid_input", "{message}");
        if rule.ends_with("_uniformity") {
            let [line, column] = ["line", "column"].map(|key| diagnostic[key].as_u64().unwrap());
            let rest = &shader.lines().nth(line as usize - 1).unwrap()[column as usize - 1..];
            let word = rest.split(['(', ')', ',']).next().unwrap();
            found.push(format!("{severity} {word}"));
        }
    }
    found
}

/// A compute shader with `items`, whose entry point runs `statements`. These may use the varying
/// `lid`, and the zeroed locals `x`, `a` and `m`.
fn compute(items: &str, statements: &str) -> String {
    format!(
        "enable subgroups; {PRELUDE} {items}
        @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) lid: u32) {{
            var x = 0u; var a: array<u32, 2>; var m: array<array<u32, 2>, 2>;
            {statements}
        }}"
    )
}

#[track_caller]
fn accepts(items: &str, statements: &str) {
    let found = findings(&compute(items, statements));
    assert!(found.is_empty(), "{statements}: {found:?}");
}

/// Expects one error, at a barrier.
#[track_caller]
fn rejects(items: &str, statements: &str) {
    let found = findings(&compute(items, statements));
    assert_eq!(found, ["error workgroupBarrier"], "{statements}");
}
