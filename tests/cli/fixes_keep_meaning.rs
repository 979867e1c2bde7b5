//! Safe fixes change nothing that a kernel stores, by the interpreter's word.

use std::collections::BTreeSet;

use shadelog_interpreter::{Kernel, random};

use crate::sandbox::Sandbox;

const KERNELS: u64 = 48;

const DECLARATIONS: &str = "
@group(1) @binding(0) var<uniform> extra: vec4u;
var<workgroup> bound: vec2u;
var<private> tally: array<u32, 2>;
var<private> spare: u32;
struct Spare { n: u32 }
const SPARE = Spare(3);
fn spare_too() -> u32 { return SPARE.n + spare; }
fn pure(x: u32) -> u32 { return x + 1; }
@diagnostic(off, derivative_uniformity)
fn bump() -> u32 { total = total * 5 + 1; return total; }
fn bump_through(p: ptr<function, u32>) -> bool { *p += 7; return true; }
";

/// Statements with a safe fix, most of them next to something that has to stay. `#` tells copies apart.
const FAULTS: [&str; 14] = [
    "let a# = total + 1; let b# = a# * pure(a#);",
    "let a# = bump();",
    "let a# = 1 + min(bump(), bump() % 3);",
    "var a# = bump(); a# += bump(); a# = me;",
    "var a#: array<u32, 2>; a#[bump() % 2] = 1;",
    "var a# = total; let b# = me > 2 && bump_through(&a#); total ^= a#;",
    "for (var a# = bump(); total % 4 != 0; a# += 1) { total += 1; }",
    "let a# = extra.x;",
    "let a# = &tally[bump() % 2];",
    "{ let total = 5u; }",
    "for (var a# = 0u; a# < 3; a#++) { total += a#; continue; total = 0; }",
    "total = total ^ me << 2 + 1 | total * 3 & 255;",
    "if me > 1 && total % 2 == 0 || me == 0 && bump() > 9 { total += 11; }",
    "workgroupBarrier(); if me == 0 { bound.y = 2; } workgroupBarrier();
     for (var a# = 0u; a# < bound.y; a#++) { total += a#; workgroupBarrier(); }",
];

/// A random kernel with faults put in, and with some of its loads left unused.
fn faulty_kernel(seed: u64) -> String {
    let (mut text, mut number) = (String::new(), seed as usize * 7);
    for line in random::kernel(seed).lines() {
        number += 1;
        if line.starts_with("    total = ids") || line.starts_with("    results[") {
            for fault in [number, number / 3 + 5, number / 5 + 9] {
                let tag = format!("_{}", text.len());
                text.extend([&FAULTS[fault % FAULTS.len()].replace('#', &tag), "\n"]);
            }
        }
        match line.trim_start().strip_prefix("total = total") {
            Some(rest) if number % 2 == 0 => text += &format!("let lost_{number} = total{rest}"),
            _ => text += line,
        }
        text.push('\n');
    }
    text + DECLARATIONS
}

#[test]
fn safe_fixes_keep_the_results_and_the_resources_of_random_kernels() {
    let sandbox = Sandbox::new(&[]);
    let name = |seed| format!("{seed}.wgsl");
    (0..KERNELS).for_each(|seed| sandbox.write(&name(seed), faulty_kernel(seed)));
    // The repair of a race is safe, but changes what this one order of execution gives.
    let lints = "invalid_syntax,barrier_uniformity,unreachable_code,useless_diagnostic_filter,\
                 unused_variable,unused_function,unused_global,unused_type,unused_binding";
    let options = format!(". --allow all --enable {lints}");
    let unused_resources = || {
        let found = sandbox.findings(&options).into_iter();
        let found = found.filter(|it| it.ends_with("unused_binding"));
        Vec::from_iter(found.map(|it| it.split(':').next().unwrap().to_owned()))
    };
    let before = unused_resources();
    let run = sandbox.run(&format!("analyze {options} --fix --format json"));
    let left = run.findings().into_iter();
    let left = BTreeSet::from_iter(left.map(|it| it.rsplit(' ').next().unwrap().to_owned()));
    assert_eq!(Vec::from_iter(left), ["unused_binding", "unused_variable"]);
    assert_eq!(unused_resources(), before);

    for seed in 0..KERNELS {
        let (old, new) = (faulty_kernel(seed), sandbox.read(&name(seed)));
        assert!(new.len() < old.len());
        let stored = |text: &str| {
            let kernel = Kernel::new(text).unwrap_or_else(|why| panic!("{why}"));
            Vec::from_iter(random::outcomes(&kernel).map(|outcome| outcome.unwrap().stored))
        };
        assert!(stored(&old) == stored(&new), "{old}\nbecame\n{new}");
    }
}
