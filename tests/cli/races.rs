//! The three verdicts on races, and what an author can say and ask about them.

use crate::sandbox::Sandbox;

const VERDICTS: &str = include_str!("../fixtures/races/verdicts.wgsl");

const ROWS: &str = "\
struct Grid { width: u32, stride: u32 }
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@group(0) @binding(1) var<uniform> grid: Grid;
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // CLAIM
    if id.x < grid.width { data[id.y * grid.stride + id.x] = id.x; }
}
";

#[test]
fn each_kernel_gets_the_verdict_that_its_name_starts_with() {
    let mut parts = VERDICTS.split("@compute");
    let declarations = parts.next().unwrap();
    let sandbox = Sandbox::new(&[]);
    let mut wrong = Vec::new();
    for kernel in parts {
        let (_, signature) = kernel.split_once("fn ").unwrap();
        let (name, _) = signature.split_once('(').unwrap();
        sandbox.write("kernel.wgsl", [declarations, "@compute", kernel].concat());
        let run = sandbox.run("analyze --enable race_unproven --format short kernel.wgsl");
        let races = ["_race]", "[wrong_barrier]", "[non_atomic_shared_update]"];
        let verdict = if races.iter().any(|lint| run.stdout.contains(lint)) {
            "racy"
        } else if run.stdout.contains("[race_unproven]") {
            "open"
        } else if run.stderr.contains("Proved 1 of 1") {
            "proved"
        } else {
            "silent"
        };
        if !name.starts_with(verdict) {
            wrong.push(format!("{name} is {verdict}"));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn the_condition_of_an_unproven_pair_gives_a_proof_once_it_is_assumed() {
    let sandbox = Sandbox::new(&[("open.wgsl", ROWS)]);
    let open = sandbox
        .run("analyze --enable race_unproven open.wgsl")
        .transcript();
    assert!(open.contains("Proved 0 of 1"), "{open}");
    let (_, claim) = open.split_once("assume(").unwrap();
    let (claim, _) = claim.split_once(')').unwrap();

    let claim = format!("shadelog: assume({claim})");
    sandbox.write("closed.wgsl", ROWS.replace("CLAIM", &claim));
    let closed = sandbox
        .run("analyze --enable race_unproven closed.wgsl")
        .transcript();
    assert!(closed.contains("no findings. Proved 1 of 1"), "{closed}");
}

#[test]
fn an_assumption_that_cannot_be_used_is_reported_and_proves_nothing() {
    for claim in ["pitch >= width", "stride > width && stride < width"] {
        let shader = ROWS.replace("CLAIM", &format!("shadelog: assume({claim})"));
        let sandbox = Sandbox::new(&[("rows.wgsl", &shader)]);
        let run = sandbox.run("analyze --format short rows.wgsl").transcript();
        assert!(run.contains("rows.wgsl:6:"), "{run}");
        assert!(run.contains("[not_analysed]"), "{run}");
        assert!(run.contains("Proved 0 of 1"), "{run}");
    }
}

#[test]
fn explain_says_why_a_pair_is_apart() {
    let shader = "\
var<workgroup> cells: array<u32, 128>;
@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    cells[2 * lane] = 1;
    cells[2 * lane + 1] = 2;
    workgroupBarrier();
    _ = cells[0];
}
";
    let sandbox = Sandbox::new(&[("pairs.wgsl", shader)]);
    for (other, reason) in [
        ("5:5", "never have the same indices"),
        ("7:9", "every path between them has a barrier"),
    ] {
        let run = sandbox.run(&format!("explain pairs.wgsl kept_apart(4:5,{other},_,_)"));
        assert_eq!(run.status, 0, "{}", run.transcript());
        assert!(run.stdout.contains(reason), "{}", run.transcript());
    }
}
