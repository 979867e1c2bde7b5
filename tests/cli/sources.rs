//! Shaders that are put together: by preprocessors, from preludes, and with what the host adds.

use crate::sandbox::{BARRIER, Sandbox};

const MEET: &str = "fn meet() {\n    workgroupBarrier();\n}\nfn spare() {}\n";
const ENTRY: &str = "\
@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    if lane == 0u { meet(); }
}
";

#[test]
fn each_way_to_join_files_leads_back_and_calls_nothing_unused() {
    let module = format!("{MEET}#define_import_path lib::sync");
    for (head, library) in [
        ("#include \"lib/sync.wgsl\"", MEET),
        (
            "#import <./lib/sync.wgsl>\r\n#import <lib/../lib/sync.wgsl>",
            MEET,
        ),
        ("#import sync", MEET),
        ("#import lib::{sync::meet}", &module),
        ("#import \"lib/sync.wgsl\"::meet", MEET),
    ] {
        let main = format!("{head}\n{ENTRY}");
        let sandbox = Sandbox::new(&[("main.wgsl", &main), ("lib/sync.wgsl", library)]);
        for input in [".", "main.wgsl"] {
            let expected = ["lib/sync.wgsl:2:5 error barrier_uniformity"];
            assert_eq!(sandbox.findings(input), expected, "{head}");
        }
    }
}

#[test]
fn a_suppression_holds_in_an_included_file_and_at_a_macro() {
    let library = MEET.replace("();", "(); // shadelog: allow(barrier_uniformity)");
    let with_macro = format!("#define meet() workgroupBarrier()\n{ENTRY}");
    let allowed = with_macro.replace("; }", "; } // shadelog: allow(barrier_uniformity)");
    let sandbox = Sandbox::new(&[
        ("a.wgsl", &format!("#include <sync.inc>\n{ENTRY}")),
        ("sync.inc", &library),
        ("b.wgsl", &with_macro),
        ("c.wgsl", &allowed),
    ]);
    assert_eq!(
        sandbox.findings("."),
        ["b.wgsl:4:21 error barrier_uniformity"]
    );
}

#[test]
fn the_hint_for_an_unknown_name_is_the_line_that_mends_it() {
    let sandbox = Sandbox::new(&[("passes/a.wgsl", ENTRY), ("sync.wgsl", MEET)]);
    let run = sandbox.run("analyze passes/a.wgsl");
    let line = r#""passes/a.wgsl" = ["sync.wgsl"]"#;
    assert!(
        run.status == 2 && run.stdout.contains(line),
        "{}",
        run.stdout
    );

    sandbox.write(
        "load.rs",
        r#"concat!(include_str!("sync.wgsl"), include_str!("passes/a.wgsl"))"#,
    );
    assert_eq!(
        sandbox.findings("."),
        ["passes/a.wgsl:3:21 info not_analysed"]
    );

    sandbox.write("shadelog.toml", format!("[preludes]\n{line}"));
    assert_eq!(
        sandbox.findings("."),
        ["sync.wgsl:2:5 error barrier_uniformity"]
    );
}

#[test]
fn a_part_is_judged_within_its_whole() {
    let whole =
        "@compute @workgroup_size(1)\nfn main() {\n    var x = 1;\n#include \"part.wgsl\"\n}";
    let sandbox = Sandbox::new(&[("whole.wgsl", whole), ("part.wgsl", "x += 1;\n_ = x;")]);
    assert_eq!(sandbox.findings("part.wgsl"), [""; 0]);
    sandbox.write("part.wgsl", "x += 1;\n_ = x + y;");
    assert_eq!(
        sandbox.findings("part.wgsl"),
        ["part.wgsl:2:9 error invalid_input"]
    );
}

#[test]
fn a_define_fills_a_name_and_sets_an_override() {
    let sized = |head| format!("{head}\n@compute @workgroup_size(N) fn main() {{}}");
    for (head, define, findings) in [
        ("", "N=64", 0),
        ("", "N=512", 1),
        ("", "N=512u", 1),
        ("const N = 1;", "N=512", 0),
        ("override N = 1u;", "N=64", 0),
        ("override N = 1u;", "N=512", 1),
    ] {
        let sandbox = Sandbox::new(&[("a.wgsl", &sized(head))]);
        let mut found = sandbox.findings(&format!("a.wgsl --define {define}"));
        found.dedup();
        assert!(
            found.iter().all(|it| it.ends_with("exceeds_default_limit")),
            "{found:?}"
        );
        assert_eq!(found.len().min(1), findings, "{head} {define}");
    }
}

#[test]
fn an_error_for_want_of_a_flag_is_one_only_if_the_flag_is_configured() {
    let shader = "fn f() -> f32 {\n#ifdef ADD\n    return 1.0;\n#endif\n}";
    let sandbox = Sandbox::new(&[("a.wgsl", shader)]);
    let found = sandbox.findings("a.wgsl");
    assert!(
        found.len() == 2 && found.iter().all(|it| it.ends_with("not_analysed")),
        "{found:?}"
    );
    assert_eq!(sandbox.run("analyze a.wgsl --define ADD=false").status, 1);
    assert_eq!(sandbox.findings("a.wgsl --define ADD"), [""; 0]);
}

#[test]
fn an_absent_module_is_unknown() {
    let head = "#import engine::{view::size, maths}\nfn f() -> f32 { return maths::g(size); }";
    let sandbox = Sandbox::new(&[("a.wgsl", &format!("{BARRIER}{head}"))]);
    let mut found = sandbox.findings("a.wgsl --allow unused_function");
    assert_eq!(found.remove(0), "a.wgsl:4:9 error barrier_uniformity");
    assert!(!found.is_empty() && found.iter().all(|it| it.ends_with("info not_analysed")));
}

#[test]
fn an_include_reads_only_regular_text() {
    let sandbox = Sandbox::new(&[("binary.inc", "\0"), ("folder.inc/a", "")]);
    for name in ["binary.inc", "folder.inc", "gone.inc"] {
        sandbox.write("a.wgsl", format!("\n#include \"{name}\""));
        assert_eq!(
            sandbox.findings("a.wgsl"),
            ["a.wgsl:2:1 error invalid_input"],
            "{name}"
        );
    }
}

#[test]
fn explain_and_test_reach_the_second_string_of_a_program() {
    let expecting = BARRIER.replace("();", "(); // expect: barrier_uniformity");
    let program = format!("const a = /* wgsl */ `fn f() {{}}`;\nconst b = `\n{expecting}`;");
    let sandbox = Sandbox::new(&[("app.js", &program), ("other.js", "let a;")]);
    let run = sandbox.run("explain app.js --line 6");
    assert!(
        run.stdout.contains("barrier_uniformity("),
        "{}",
        run.transcript()
    );
    assert_eq!(sandbox.run("test .").status, 0);
    assert_eq!(sandbox.findings("other.js"), [""; 0]);
}

#[test]
fn init_configures_a_project_so_that_all_of_it_is_analysed() {
    let branches = "\
#ifdef WIDE
#define T vec2f
#elif defined(NARROW)
#define T f32
#endif
@compute @workgroup_size(LANES)
fn main() {
    var x = T(1.0);
#ifdef NARROW
    _ = x != x;
#endif
}";
    let importer = "import noise::hash::one;\nconst two = one + constants::SEED;";
    let sandbox = Sandbox::new(&[
        ("a.wgsl", ENTRY),
        ("sync.wgsl", MEET),
        ("b.wgsl", branches),
        ("c.wesl", importer),
        ("crates/noise/src/hash.wesl", "const one = 1;"),
        ("host.cpp", "shader_defines.push_back(\"LANES=32u\");"),
    ]);
    let run = sandbox.run("init");
    let written = sandbox.read("shadelog.toml");
    insta::assert_snapshot!(format!("{}\n{written}", run.transcript()));
    let expected = [
        "b.wgsl:10:9 warning nan_check",
        "sync.wgsl:2:5 error barrier_uniformity",
    ];
    assert_eq!(sandbox.findings(". --allow unused_variable"), expected);

    assert_eq!(sandbox.run("init").status, 2);
    assert_eq!(sandbox.read("shadelog.toml"), written);
}

#[test]
fn init_finds_the_flag_that_gives_a_macro_its_type() {
    let far = "\n".repeat(3000);
    let shader = format!(
        "#ifdef FULL\n#define CELL f32\n#else\n#define CELL i32\n#endif{far}\
         var<workgroup> cells: array<CELL, 4>;\n\
         @compute @workgroup_size(1) fn main() {{\n let at = 0;\n cells[at] = 1.5f;\n}}"
    );
    let sandbox = Sandbox::new(&[("a.wgsl", &shader)]);
    sandbox.run("init");
    assert!(sandbox.read("shadelog.toml").contains("\nFULL = true"));
    assert_eq!(sandbox.run("analyze .").status, 0);
}

#[test]
fn init_takes_the_one_of_two_exclusive_flags_that_declares_most() {
    let shader = "@if(FINE) { const a = 1; const b = 1; const c = 1; const d = 1; }
        @if(COARSE) { const a = 2; const b = 2; const c = 2; }
        @compute @workgroup_size(1) fn main() { _ = a + b + c + d; }";
    let sandbox = Sandbox::new(&[("a.wesl", shader)]);
    sandbox.run("init");
    assert!(sandbox.read("shadelog.toml").contains("\nFINE = true"));
    assert_eq!(sandbox.run("analyze .").status, 0);
}

#[test]
fn a_file_that_a_programs_template_includes_is_not_judged_alone() {
    let sandbox = Sandbox::new(&[
        ("blur.wgsl", "fn blur() -> f32 { return given; }"),
        ("host.py", "wgsl = \"{$ include 'package.blur.wgsl' $}\""),
    ]);
    let run = sandbox.run("analyze blur.wgsl");
    assert!(run.transcript().contains("part of the template `host.py`"));
    assert_eq!(run.status, 0);
}
