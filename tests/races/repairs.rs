//! `--fix` puts in the barriers that a kernel lacks.

use std::fs;

use shadelog_interpreter::random;

use crate::common::Sandbox;
use crate::{analyzer, objections, race_in, seeds};

const BARRIERS: [&str; 2] = ["workgroupBarrier();", "storageBarrier();"];

fn barriers(text: &str) -> Vec<(usize, &str)> {
    BARRIERS
        .iter()
        .flat_map(|it| text.match_indices(it))
        .collect()
}

fn stripped(text: &str) -> String {
    BARRIERS
        .iter()
        .fold(text.into(), |text: String, it| text.replace(it, ""))
}

fn fixed(text: &str) -> String {
    Sandbox::new(&[])
        .run_with_stdin("analyze --fix --enable race_unproven -", text.as_bytes())
        .stdout
}

/// `body` as a kernel, fixed, with `|` for a workgroup barrier and `#` for a storage barrier.
fn fixed_body(body: &str) -> String {
    let head = "@group(0) @binding(0) var<storage, read_write> out: array<u32>; var<workgroup> a: array<u32, 256>;
fn swap(l: u32) { let x = a[l ^ 1u]; a[l] = x; }
@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) l: u32) { var x = l; _ = &out; _ = &a; swap(l); storageBarrier(); workgroupBarrier();";
    let head = if body.contains("swap") {
        head.into()
    } else {
        head.replace("swap(l); ", "")
            .replace("fn swap(l: u32) { let x = a[l ^ 1u]; a[l] = x; }", "")
    };
    let body = body
        .replace(" | ", " workgroupBarrier(); ")
        .replace(" # ", " storageBarrier(); ");
    let text = fixed(&format!("{head} /*(*/ {body} /*)*/ out[l + 1000u] = x; }}"));
    let text = text.replace(BARRIERS[0], "|").replace(BARRIERS[1], "#");
    let inside = text
        .split_once("/*(*/")
        .unwrap()
        .1
        .split_once("/*)*/")
        .unwrap()
        .0;
    Vec::from_iter(inside.split_whitespace()).join(" ")
}

#[test]
fn barriers_go_where_the_fewest_do() {
    for expected in [
        "a[l] = x; a[l + 64u] = x; | x = a[l + 1u]; x += a[l + 65u];",
        "out[l] = x; # x = out[l + 1u];",
        "if l == 0u { a[0] = x; } | if l > 3u { x = a[0]; }",
        "a[l] = x; | for (var i = 0u; i < 64u; i++) { x += a[i]; }",
        "for (var i = 0u; i < 9u; i++) { a[l] = x; | x += a[63u - l]; | } x++;",
        "for (var i = 0u; i < 9u; i++) { a[l + i % 2u * 64u] = x; | x += a[63u - l + i % 2u * 64u]; }",
        "for (var i = 0u; i < 9u; i++) { a[l + i] = x; | } x++;",
        "x = a[l + 1u]; for (var i = 0u; i < 9u; i++) { | a[l] = x; | x += a[63u - l]; }",
    ] {
        assert_eq!(
            fixed_body(&expected.replace(" |", "").replace(" #", "")),
            expected
        );
    }
}

#[test]
fn a_barrier_for_other_memory_is_swapped_or_joined() {
    assert_eq!(
        fixed_body("out[l] = x; | x = out[l + 1u];"),
        "out[l] = x; # x = out[l + 1u];"
    );
    let both = "a[l] = x; out[l] = x; | x = out[l + 1u] + a[l + 1u];";
    assert_eq!(fixed_body(both), both.replace('|', "| #"));
}

#[test]
fn it_is_said_where_no_barrier_can_help() {
    for body in [
        "a[l] += a[l + 1u];",
        "if l < 9u { a[l] = l; _ = a[l + 1u]; }",
        "if l < 9u { a[l] = l; } else { _ = a[0]; }",
    ] {
        let text = format!(
            "var<workgroup> a: array<u32, 65>;
            @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) l: u32) {{ {body} }}"
        );
        let found = objections(&analyzer(), &text);
        assert!(
            found[0].help().unwrap().starts_with("no barrier can help"),
            "{found:?}"
        );
        assert!(barriers(&fixed(&text)).is_empty());
    }
}

#[test]
fn textbook_kernels_get_no_more_barriers_than_they_had() {
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/kernels")).unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        let repaired = fixed(&stripped(&text));
        let [before, after] = [&text, &repaired].map(|it| objections(&analyzer(), it).len());
        assert_eq!(before, after, "{repaired}");
        assert!(
            barriers(&repaired).len() <= barriers(&text).len(),
            "{repaired}"
        );
    }
}

#[test]
fn a_proved_kernel_is_proved_again_after_losing_its_barriers() {
    let analyzer = analyzer();
    let is_proved = |text: &str| objections(&analyzer, text).is_empty();
    let proved = seeds(40).map(random::kernel).filter(|it| is_proved(it));
    let broken: Vec<_> = proved
        .map(|it| stripped(&it))
        .filter(|it| !is_proved(it))
        .collect();
    assert!(broken.len() > 5);
    for text in broken {
        let repaired = fixed(&text);
        assert!(is_proved(&repaired), "{repaired}");
        assert!(race_in(&repaired).is_none(), "{repaired}");
    }
}
