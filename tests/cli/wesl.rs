//! Finding imported modules, and analysing under flags.

use insta::assert_snapshot;

use crate::sandbox::{POW, Sandbox};

/// A module that calls the `square` of the module `path`.
fn user_of(path: &str) -> String {
    format!("import {path}::square;\nfn user() -> f32 {{ return square(2.0); }}\n")
}

#[test]
fn paths_resolve_as_the_specification_says() {
    let manifest = "\
edition = \"2026_pre\"
[dependencies]
near = { path = \"../near\" }
renamed = { package = \"far\" }
";
    for (import, target) in [
        ("package::math", "app/shaders/math.wesl"),
        ("package::math", "app/shaders/math.wgsl"),
        ("package", "app/shaders/package.wesl"),
        ("super::math", "app/shaders/fx/math.wesl"),
        ("super", "app/shaders/fx.wesl"),
        ("super::super", "app/shaders/package.wesl"),
        ("super::super::util::math", "app/shaders/util/math.wesl"),
        ("near::math", "near/src/math.wesl"),
        ("near", "near/src/package.wesl"),
        ("far::math", "third/party/math.wesl"),
        ("renamed::math", "third/party/math.wesl"),
    ] {
        let files = [
            ("app/wesl.toml", manifest),
            ("near/wesl.toml", "edition = \"2026_pre\"\nroot = \"./src\""),
            ("third/party/.keep", ""),
            ("app/shaders/fx/main.wesl", &user_of(import)),
            (target, POW),
        ];
        let sandbox = Sandbox::project("packages.far = \"third/party\"", &files);
        let found = sandbox.findings("app/shaders/fx/main.wesl");
        assert_eq!(found, [format!("{target}:2:12 warning no_pow")], "{import}");
    }
}

#[test]
fn package_means_the_innermost_package_of_the_importing_file() {
    let relay = "fn square(x: f32) -> f32 { return package::math::square(x); }";
    let files = [
        ("src/main.wesl", &*user_of("inner::relay")),
        ("src/math.wesl", POW),
        ("src/inner/relay.wesl", relay),
        ("src/inner/math.wesl", POW),
    ];
    let sandbox = Sandbox::project("[packages]\nouter = \"src\"\ninner = \"src/inner\"", &files);
    assert_eq!(
        sandbox.findings("src/main.wesl"),
        ["src/inner/math.wesl:2:12 warning no_pow"]
    );
}

#[test]
fn an_undeclared_package_root_is_sought_upward() {
    let files = [
        ("src/fx/main.wesl", &*user_of("package::util::math")),
        ("src/util/math.wesl", POW),
    ];
    let found = Sandbox::project("", &files).findings("src/fx/main.wesl");
    assert_eq!(found, ["src/util/math.wesl:2:12 warning no_pow"]);
}

#[test]
fn a_finding_in_a_shared_module_is_reported_once() {
    let files = [
        ("a.wesl", &*user_of("package::math")),
        ("fx/b.wesl", &user_of("super::super::math")),
        ("math.wesl", POW),
    ];
    let sandbox = Sandbox::project("", &files);
    assert_eq!(sandbox.findings("."), ["math.wesl:2:12 warning no_pow"]);
    assert_eq!(
        sandbox.findings("./a.wesl fx/../fx/b.wesl"),
        ["math.wesl:2:12 warning no_pow"]
    );
    assert_eq!(
        sandbox.findings("a.wesl ./math.wesl"),
        ["./math.wesl:2:12 warning no_pow"]
    );
}

#[test]
fn an_unresolved_import_says_where_it_was_sought() {
    let files = [
        ("above.wesl", &*user_of("super::super::math")),
        ("module.wesl", &user_of("noise::simplex")),
        ("unmapped.wesl", &user_of("noize::simplex")),
    ];
    let sandbox = Sandbox::project("packages.noise = \".\"", &files);
    assert_snapshot!(sandbox.run("analyze . --format short").transcript());
}

#[test]
fn a_manifest_chooses_the_files_of_its_root() {
    let manifest = "\
edition = \"2026_pre\"
include = [\"./shaders/**/*.wesl\", \"shaders/legacy\"]
exclude = [\"**/test\", \"shaders/old?.wesl\"]
";
    let sandbox = Sandbox::project("", &[("wesl.toml", manifest)]);
    let kept = ["other/a.wgsl", "shaders/b.wesl", "shaders/legacy/c.wgsl"];
    let skipped = [
        "shaders/d.wgsl",
        "shaders/x/test/e.wesl",
        "shaders/old1.wesl",
    ];
    for name in kept.iter().chain(&skipped) {
        sandbox.write(name, POW);
    }
    assert_eq!(
        sandbox.findings("."),
        kept.map(|name| format!("{name}:2:12 warning no_pow"))
    );

    sandbox.write("wesl.toml", "root = \"/shaders\"");
    assert!(
        sandbox
            .findings(".")
            .contains(&"wesl.toml:1:8 error invalid_input".to_owned())
    );
}

#[test]
fn defines_set_flags_and_constants() {
    let text = "\
@if(FANCY) fn f(x: f32) { _ = pow(x, f32(constants::POWER)); }
";
    let sandbox = Sandbox::project("defines.POWER = 3", &[("a.wesl", text)]);
    for (options, findings) in [
        ("", 0),
        (" --define FANCY", 1),
        (" --define FANCY=false", 0),
    ] {
        let found = sandbox.findings(&format!("a.wesl{options}"));
        assert_eq!(found, ["a.wesl:1:31 warning no_pow"][..findings]);
    }
    assert_eq!(sandbox.run("analyze a.wesl --define POWER=high").status, 2);
}

#[test]
fn a_finding_names_the_flag_sets_that_it_arises_under() {
    let text = "\
@fragment fn paint(@location(0) x: f32) {
    _ = pow(x, 1.0);
    @if(A) { _ = pow(x, 2.0); }
    @if(A && B) { _ = pow(x, 3.0); }
    @if(B) { needed_under_b(); }
}
fn needed_under_b() {}
fn never_needed() {}
";
    let sets = "[flag_sets]\nplain = {}\na = { A = true }\nboth = { A = true, B = true }";
    let sandbox = Sandbox::project(sets, &[("a.wesl", text)]);
    assert_snapshot!(sandbox.run("analyze a.wesl --format short").transcript());
}

#[test]
fn some_files_have_defines_of_their_own() {
    let text = "@if(A) fn f(x: f32) { _ = pow(x, x); }";
    let files = [
        ("z/on.wesl", text),
        ("z/off.wesl", text),
        ("other.wesl", text),
    ];
    let config = "[file_defines]\nz = { A = true }\n\"off.*\" = { A = false }";
    let sandbox = Sandbox::project(config, &files);
    assert_eq!(sandbox.findings("."), ["z/on.wesl:1:27 warning no_pow"]);
    assert_eq!(sandbox.findings(". --define A").len(), 3);
}

#[test]
fn a_conditional_block_opens_no_scope() {
    let text = "\
fn f(x: f32) -> f32 {
    @if(A) { @if(A) { let y = pow(x, x); } } @else { let y = x; }
    return y;
}
";
    let sandbox = Sandbox::project("", &[("a.wesl", text)]);
    assert_eq!(sandbox.findings("a.wesl"), [""; 0]);
    assert_eq!(
        sandbox.findings("a.wesl --define A"),
        ["a.wesl:2:31 warning no_pow"]
    );
}

#[test]
fn a_root_that_another_imports_has_no_unused_items() {
    let shader = "fn square(x: f32) -> f32 { return x * x; }\n@fragment fn main() {}\n";
    let sandbox = Sandbox::new(&[
        ("math.wesl", shader),
        ("user.wesl", &user_of("super::math")),
    ]);
    assert_eq!(
        sandbox.findings("math.wesl"),
        ["math.wesl:1:4 warning unused_function"]
    );
    assert_eq!(sandbox.findings("."), [""; 0]);
    for user in [
        "@if(OFF) import super::math::square;",
        "import super::math; @if(OFF) fn user() { _ = math::square(2.0); }",
    ] {
        sandbox.write("user.wesl", user);
        assert_eq!(sandbox.findings("."), [""; 0], "{user}");
    }
}

#[test]
fn a_placeholder_may_stand_for_a_texel_format() {
    let texture = "@group(0) @binding(0) var target_: texture_storage_2d<##FORMAT##, write>;";
    let sandbox = Sandbox::new(&[("a.wesl", texture), ("b.wesl", "const n = ##COUNT##;")]);
    assert_eq!(
        sandbox.findings("a.wesl b.wesl"),
        ["b.wesl:1:11 error invalid_input"]
    );
}
