//! `analyze --fix` and `--diff`, the check of each fix, and fixes in reports.

use std::fs;
use std::path::Path;

use insta::assert_snapshot;
use serde_json::json;
use shadelog_facts::{Facts, Relation};
use shadelog_rules::{Rules, Selection};

use crate::sandbox::{Run, Sandbox};

/// A lint with a safe fix.
pub const SQUARE: &str = r#"
@[lint(severity = "warning", message = "`pow` is slow", help = "write `{x} * {x}`")]
@[fix("multiply instead")] @[replace(at, "{x} * {x}")]
.decl no_square(at: Node, x: Expr)
no_square(at, x) :- builtin_call(at, "pow"), argument(at, 0, x), argument(at, 1, n), float_constant(n, 2.0).
"#;

const MIXED: &str = "fn hash(a: u32, b: u32) -> u32 {\n    return a * 31 ^ b;\n}\n";
const GROUPED: &str = "fn hash(a: u32, b: u32) -> u32 {\n    return (a * 31) ^ b;\n}\n";
const MISTYPED: &str = "fn half(n: i32) -> f32 {\n    return n * 0.5;\n}\n";

/// `text` as the file `name` after `--fix --unsafe-fixes`, with the lints of `rules` alone.
pub fn fixed_by(rules: &str, name: &str, text: &str) -> String {
    let sandbox = Sandbox::new(&[("lint.dl", rules), (name, text)]);
    let lints = rules.split("@[lint").skip(1).map(|rest| {
        let (_, rest) = rest.split_once(".decl ").unwrap();
        rest.split_once('(').unwrap().0
    });
    let lints = Vec::from_iter(lints).join(",");
    let options = format!("--fix --unsafe-fixes --rules lint.dl --allow all --enable {lints}");
    let run = sandbox.run(&format!("analyze {name} {options}"));
    assert!(
        run.stderr.contains("Analysed 1 file"),
        "{}",
        run.transcript()
    );
    sandbox.read(name)
}

/// A lint with the `edits` that fires where `body` binds `at` and `x`.
pub fn lint(edits: &str, body: &str) -> String {
    format!(
        "@[lint(severity = \"warning\", message = \"no\")] @[fix(\"mend\")] {edits}\n\
         .decl mine(at: Node, x: Node)\nmine(at, x) :- {body}.\n"
    )
}

#[test]
fn the_built_in_fixes_give_the_texts_that_their_fixtures_state() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixes");
    let run = Run::from(
        Sandbox::new(&[])
            .command("test")
            .arg(fixtures)
            .output()
            .unwrap(),
    );
    assert_eq!(run.status, 0, "{}", run.transcript());
}

#[test]
fn a_fixture_fails_if_the_fixes_give_another_text() {
    let shader = "fn f(x: f32) -> f32 {\n    return pow(x, 2.0); // expect: no_square\n}\n";
    let test = |code: &str| {
        let fixed = shader.replace("pow(x, 2.0)", code);
        let files = [
            ("a.dl", SQUARE),
            ("a.wgsl", shader),
            ("a.wgsl.fixed", &fixed),
        ];
        Sandbox::new(&files).run("test . --format json").findings()
    };
    assert_eq!(test("x * x"), [""; 0]);
    assert_eq!(test("x + x"), ["a.wgsl.fixed:2:1 error wrong_fix"]);
}

#[test]
fn a_report_shows_fixes_and_counts_them() {
    let sandbox = Sandbox::new(&[("a.wgsl", MIXED), ("b.wgsl", MISTYPED)]);
    assert_snapshot!(sandbox.run("analyze .").transcript());
    assert_eq!(sandbox.read("a.wgsl"), MIXED);
}

#[test]
fn unsafe_fixes_are_made_only_when_asked_for() {
    let sandbox = Sandbox::new(&[("a.wgsl", MIXED), ("b.wgsl", MISTYPED)]);
    let run = sandbox.run("analyze . --fix");
    assert_eq!((run.status, &*sandbox.read("a.wgsl")), (1, GROUPED));
    assert_eq!(sandbox.read("b.wgsl"), MISTYPED);
    assert_eq!(
        run.stderr,
        "Analysed 2 files: 1 error. Fixed 1 finding in 1 file. 1 fixable with `--fix --unsafe-fixes`.\n"
    );
    assert_eq!(sandbox.run("analyze . --fix --unsafe-fixes").status, 0);
    assert_eq!(sandbox.read("b.wgsl"), MISTYPED.replace("n *", "f32(n) *"));
}

#[test]
fn a_diff_writes_nothing_and_fails_if_there_is_one() {
    let sandbox = Sandbox::new(&[("a.wgsl", MIXED), ("b.wgsl", MISTYPED)]);
    assert_snapshot!(sandbox.run("analyze . --diff").transcript());
    assert_eq!(sandbox.read("a.wgsl"), MIXED);
    let run = sandbox.run("analyze b.wgsl --diff");
    assert_eq!((run.status, &*run.stdout), (0, ""));
    assert_eq!(sandbox.run("analyze absent.wgsl --diff").status, 2);
}

#[test]
fn standard_input_comes_back_fixed_or_not() {
    let fix = |text: &str| Sandbox::new(&[]).run_with_stdin("analyze - --fix", text.as_bytes());
    assert_eq!(fix(MIXED).stdout, GROUPED);
    let run = fix(MISTYPED);
    assert_eq!((run.status, &*run.stdout), (1, MISTYPED));
    assert!(run.stderr.contains("invalid_expression"), "{}", run.stderr);
}

#[test]
fn json_and_sarif_carry_the_edits() {
    let sandbox = Sandbox::new(&[("a.wgsl", MIXED)]);
    let edit = |column: u32, text| json!({"file": "a.wgsl", "line": 2, "column": column, "end_line": 2, "end_column": column, "text": text});
    let title = "group the operators as naga does";
    assert_eq!(
        sandbox.run("analyze . --format json").json()["diagnostics"][0]["fixes"],
        json!([{"title": title, "safety": "safe", "edits": [edit(12, "("), edit(18, ")")]}])
    );
    let sarif = sandbox.run("analyze . --format sarif").json();
    let fix = &sarif["runs"][0]["results"][0]["fixes"][0];
    assert_eq!(fix["description"]["text"], title);
    assert_eq!(
        fix["artifactChanges"][0]["replacements"][1],
        json!({
            "deletedRegion": {"startLine": 2, "startColumn": 18, "endLine": 2, "endColumn": 18},
            "insertedContent": {"text": ")"},
        })
    );
}

#[test]
fn parentheses_go_where_precedence_needs_them() {
    let cases = [
        ("pow(a + b, 2.0)", "(a + b) * (a + b)"),
        ("1.0 / pow(a, 2.0)", "1.0 / (a * a)"),
        ("1.0 + pow(a, 2.0)", "1.0 + a * a"),
        ("pow(a, 2.0) / b", "a * a / b"),
        ("-pow(-a, 2.0)", "-(-a * -a)"),
        ("1.0 / (pow(a / b, 2.0))", "1.0 / (a / b * (a / b))"),
        ("abs(pow(pow(a, 2.0), 2.0))", "abs(a * a * (a * a))"),
        ("b-pow(-a, 2.0)", "b-(-a * -a)"),
        ("pow(a, /* two */ 2.0)", "/* two */ a * a"),
    ];
    let shader = |code: &dyn Fn(usize) -> &'static str| -> String {
        let each = |n| format!("fn f{n}(a: f32, b: f32) -> f32 {{ return {}; }}\n", code(n));
        (0..cases.len()).map(each).collect()
    };
    let (before, after) = (shader(&|n| cases[n].0), shader(&|n| cases[n].1));
    assert_eq!(fixed_by(SQUARE, "a.wgsl", &before), after);
}

#[test]
fn the_code_in_a_help_is_whole_and_grouped() {
    let sum = ["a"; 40].join(" + ");
    let shader = format!("fn f(a: f32) -> f32 {{ return pow({sum}, 2.0); }}");
    let sandbox = Sandbox::new(&[("lint.dl", SQUARE), ("a.wgsl", &shader)]);
    let report = sandbox
        .run("analyze a.wgsl --rules lint.dl --format json")
        .json();
    assert_eq!(
        report["diagnostics"][0]["help"],
        format!("write `({sum}) * ({sum})`")
    );
}

#[test]
fn statements_keep_the_layout_around_them() {
    let shader =
        "fn f() {\n\tif true {\n\t\t_ = 1; // one\n\n\t\tloop {\n\t\t\tbreak;\n\t\t}\n\t}\n}\n";
    let phony = |edits| {
        let body = "statement(at, \"phony\"), next_statement(at, x), !statement(_, \"discard\")";
        fixed_by(&lint(edits, body), "a.wgsl", shader)
    };
    let changed = |old, new| shader.replace(old, new);
    assert_eq!(phony("@[delete(at)]"), changed("_ = 1; ", ""));
    assert_eq!(
        phony("@[delete(x)]"),
        changed("\n\t\tloop {\n\t\t\tbreak;\n\t\t}\n", "")
    );
    assert_eq!(
        phony("@[insert(\"discard;\", before = at)]"),
        changed("_ = 1;", "discard;\n\t\t_ = 1;")
    );
    assert_eq!(
        phony("@[insert(\"discard;\", after = at)]"),
        changed("// one", "// one\n\t\tdiscard;")
    );
    assert_eq!(
        phony("@[replace(at, \"{{\\n{at..x}\\ndiscard;\\n}}\", through = x)]"),
        "fn f() {\n\tif true {\n\t\t{\n\t\t\t_ = 1; // one\n\n\t\t\tloop {\n\t\t\t\tbreak;\n\t\t\t}\n\t\t\tdiscard;\n\t\t}\n\t}\n}\n"
    );
}

#[test]
fn a_fix_that_drops_a_comment_is_unsafe() {
    let shader = "fn spare() {\n    // Why.\n}\n\n@fragment\nfn main() {}\n";
    let sandbox = Sandbox::new(&[("a.wgsl", shader)]);
    sandbox.run("analyze . --fix");
    assert_eq!(sandbox.read("a.wgsl"), shader);
    sandbox.run("analyze . --fix --unsafe-fixes");
    assert_eq!(sandbox.read("a.wgsl"), "@fragment\nfn main() {}\n");
}

#[test]
fn line_ends_and_encodings_stay() {
    let (before, after) = (
        "// ü\nconst h = 1h;\n",
        "enable f16;\n\n// ü\nconst h = 1h;\n",
    );
    let marked = |text: &str| Vec::from_iter("\u{feff}".encode_utf16().chain(text.encode_utf16()));
    type Encode<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let encodings: [Encode; 4] = [
        &|text| text.into(),
        &|text| format!("\u{feff}{text}").into(),
        &|text| {
            marked(text)
                .into_iter()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        &|text| {
            marked(text)
                .into_iter()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
    ];
    for (encode, end) in encodings.into_iter().zip(["\r", "\r\n", "\n", "\r\n"]) {
        let sandbox = Sandbox::new(&[]);
        sandbox.write("a.WGSL", encode(&before.replace('\n', end)));
        assert_eq!(sandbox.run("analyze . --fix").status, 0);
        assert_eq!(
            fs::read(sandbox.path("a.WGSL")).unwrap(),
            encode(&after.replace('\n', end))
        );
    }
}

#[cfg(unix)]
#[test]
fn modes_and_links_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new(&[("real.wgsl", MIXED)]);
    fs::set_permissions(sandbox.path("real.wgsl"), fs::Permissions::from_mode(0o750)).unwrap();
    symlink("real.wgsl", sandbox.path("link.wgsl")).unwrap();
    assert_eq!(sandbox.run("analyze link.wgsl real.wgsl --fix").status, 0);
    assert_eq!(sandbox.read("real.wgsl"), GROUPED);
    assert!(sandbox.path("link.wgsl").is_symlink());
    let mode = fs::metadata(sandbox.path("real.wgsl"))
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o777, 0o750);
}

/// Two projects reach one file by links, and the first to write it changes it under the other.
#[cfg(unix)]
#[test]
fn a_file_that_has_changed_meanwhile_is_left_alone() {
    let shader = format!("{MIXED}fn f() {{ let spare = 1; }}\n");
    let sandbox = Sandbox::new(&[
        ("real.wgsl", &shader),
        ("a/shadelog.toml", "lints.unused_variable = \"off\""),
        ("b/shadelog.toml", ""),
    ]);
    for link in ["a/link.wgsl", "b/link.wgsl"] {
        std::os::unix::fs::symlink("../real.wgsl", sandbox.path(link)).unwrap();
    }
    let run = sandbox.run("analyze a/link.wgsl b/link.wgsl --fix --format json");
    assert_eq!(
        run.findings(),
        ["b/link.wgsl:null:null error invalid_input"]
    );
    assert_eq!(sandbox.read("real.wgsl"), shader.replace(MIXED, GROUPED));
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 3);
}

#[test]
fn a_line_that_is_not_understood_is_left_alone() {
    let broken = "fn f(a: f32) {\n    let spare = 1;\n    _ = length(vec2<=f32>(a));\n}\n";
    let sandbox = Sandbox::new(&[("a.wgsl", broken)]);
    assert_eq!(sandbox.run("analyze . --fix --unsafe-fixes").status, 2);
    assert_eq!(
        sandbox.read("a.wgsl"),
        broken.replace("    let spare = 1;\n", "")
    );
}

#[test]
fn only_what_would_be_reported_is_fixed() {
    let allowed = MIXED.replace("b;", "b; // shadelog: allow(invalid_syntax)");
    let sandbox = Sandbox::new(&[("a.wgsl", MIXED), ("b.wgsl", &allowed)]);
    sandbox.run("analyze . --fix --allow invalid_syntax");
    sandbox.run("analyze . --write-baseline known.json");
    sandbox.write("a.wgsl", format!("{MIXED}const c = 1 | 2 + 3;\n"));
    assert_eq!(
        sandbox.run("analyze . --fix --baseline known.json").status,
        0
    );
    assert_eq!(
        sandbox.read("a.wgsl"),
        format!("{MIXED}const c = 1 | (2 + 3);\n")
    );
    assert_eq!(sandbox.read("b.wgsl"), allowed);
}

#[test]
fn one_fix_leads_to_the_next_even_if_warnings_are_denied() {
    let shader = "const a = 1;\nconst b = a;\nfn f() -> i32 { return b; }\nfn g() { _ = f(); }\n\
                  @fragment\nfn main() {\n    let x = a;\n    let y = x;\n}\n";
    let sandbox = Sandbox::new(&[("a.wgsl", shader)]);
    assert_eq!(sandbox.run("analyze . --fix --deny warnings").status, 0);
    assert_eq!(sandbox.read("a.wgsl"), "@fragment\nfn main() {\n}\n");
}

#[test]
fn a_fix_that_brings_an_error_or_leaves_its_finding_is_not_kept() {
    let call = "builtin_call(at, \"sqrt\"), argument(at, 0, x)";
    let shader =
        "fn f(a: f32, v: vec2f) {\n    _ = sqrt(a);\n    _ = sqrt(v);\n    _ = sqrt(a);\n}\n";
    let only_vectors = lint("@[replace(at, \"{x}.x\")]", call);
    assert_eq!(
        fixed_by(&only_vectors, "a.wgsl", shader),
        shader.replace("sqrt(v)", "v.x")
    );

    let idle = lint("@[replace(x, \"abs({x})\")]", call);
    let sandbox = Sandbox::new(&[("lint.dl", &idle), ("a.wgsl", shader)]);
    let run = sandbox.run("analyze a.wgsl --rules lint.dl --fix");
    assert_eq!(sandbox.read("a.wgsl"), shader);
    assert_eq!(
        run.stderr,
        "Analysed 1 file: 3 warnings. No fix passed its check for 3 findings.\n"
    );
}

#[test]
fn a_fix_that_brings_a_race_is_not_kept() {
    let shader = "var<workgroup> cells: array<u32, 64>;
@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    cells[lane] = lane;
    workgroupBarrier();
    workgroupBarrier();
    _ = cells[63 - lane];
}
";
    let rules = lint(
        "@[delete(x)]",
        "builtin_call(at, \"workgroupBarrier\"), parent(at, x)",
    );
    let one_less = shader.replacen("    workgroupBarrier();\n", "", 1);
    assert_eq!(fixed_by(&rules, "a.wgsl", shader), one_less);
}

#[test]
fn a_fix_is_checked_under_every_flag_set() {
    let shader = "@if(WIDE) alias T = vec2f;\n@else alias T = f32;\nfn f(a: T) { _ = sqrt(a); }\n";
    let rules = lint(
        "@[replace(at, \"{x}.x\")]",
        "builtin_call(at, \"sqrt\"), argument(at, 0, x)",
    );
    let fixed = |sets: &str| {
        let config = format!("rules = [\"lint.dl\"]\n[flag_sets]\n{sets}");
        let files = [
            ("shadelog.toml", &*config),
            ("lint.dl", &rules),
            ("a.wesl", shader),
        ];
        let sandbox = Sandbox::new(&files);
        sandbox.run("analyze . --fix");
        sandbox.read("a.wesl") != shader
    };
    assert!(fixed("wide = { WIDE = true }"));
    assert!(!fixed("wide = { WIDE = true }\nnarrow = { WIDE = false }"));
}

#[test]
fn a_fix_is_checked_with_the_flags_that_nothing_sets() {
    let shader =
        "@if(!NARROW) alias T = vec2f;\n@else alias T = f32;\nfn f(a: T) { _ = sqrt(a); }\n";
    let rules = lint(
        "@[replace(at, \"{x}.x\")]",
        "builtin_call(at, \"sqrt\"), argument(at, 0, x)",
    );
    assert_eq!(fixed_by(&rules, "a.wesl", shader), shader);
    let always = shader.replace("= f32", "= vec3f");
    assert_eq!(
        fixed_by(&rules, "a.wesl", &always),
        always.replace("sqrt(a)", "a.x")
    );
}

#[test]
fn a_fix_is_checked_with_the_importers_of_its_file() {
    let library = "fn used() {}\nfn spare() {}\n@fragment fn own() {}\n";
    let rules = lint(
        "@[delete(at)]",
        "function(at, _), !entry_point(at, _), !imported(at), x = at",
    );
    let sandbox = Sandbox::new(&[
        ("lint.dl", &rules),
        ("lib.wesl", library),
        (
            "main.wesl",
            "import super::lib::used;\n@fragment fn main() { used(); }\n",
        ),
    ]);
    sandbox.run("analyze lib.wesl --fix");
    assert_eq!(sandbox.read("lib.wesl"), library);
    sandbox.run("analyze lib.wesl --fix --rules lint.dl");
    assert_eq!(
        sandbox.read("lib.wesl"),
        library.replace("fn spare() {}\n", "")
    );
}

#[test]
fn only_the_files_of_the_run_are_written() {
    let main = "import super::lib::hash;\nfn f() { _ = hash(1, 2); }\n";
    let sandbox = Sandbox::new(&[("lib.wesl", MIXED), ("main.wesl", main)]);
    assert_eq!(
        sandbox.run("analyze main.wesl --fix").stderr,
        "Analysed 1 file: 1 error.\n"
    );
    assert_eq!(sandbox.read("lib.wesl"), MIXED);
    assert_eq!(sandbox.run("analyze . --fix").status, 0);
    assert_eq!(sandbox.read("lib.wesl"), GROUPED);
}

#[test]
fn fixes_that_never_settle_are_stopped() {
    let grow = lint(
        "@[insert(\"discard;\", after = at)]",
        "statement(at, \"discard\"), !next_statement(at, _), x = at",
    );
    let sandbox = Sandbox::new(&[("lint.dl", &grow), ("a.wgsl", "fn f() { discard; }")]);
    let run = sandbox.run("analyze a.wgsl --rules lint.dl --fix");
    assert!(
        run.stderr
            .contains("Fixing stopped at its limit in 1 file."),
        "{}",
        run.stderr
    );
}

#[test]
fn mistakes_in_a_fix_are_named() {
    let rules = r#"
@[lint(severity = "warning", message = "no")] @[fix("a")]
.decl idle(at: Node)
@[fix("b")] @[delete(n)]
.decl stray(at: Node, n: number)
@[fix("c {y}", for = idel)] @[replace(at)] @[insert("{at..z}", before = at)]
.decl lost(at: Node)
@[delete(at)]
.decl loose(at: Node)
"#;
    let sandbox = Sandbox::new(&[("lint.dl", rules), ("a.wgsl", "")]);
    assert_snapshot!(
        sandbox
            .run("analyze a.wgsl --rules lint.dl --format short")
            .stdout
    );
}

#[test]
fn the_fixes_of_the_default_lints_need_no_facts_of_their_own() {
    let rules = Rules::built_in();
    let lints = || rules.lints().filter(|lint| lint.is_on_by_default());
    let stated = |selection: Selection| {
        let facts = Facts::new(selection.wanted());
        Vec::from_iter(Relation::ALL.iter().filter(|&&it| facts.wants(it)))
    };
    let alone = stated(rules.select(lints().map(|lint| lint.id())));
    let mut more = stated(rules.select_lints(lints()));
    more.retain(|it| !alone.contains(it));
    assert!(more.is_empty(), "{more:?}");
}
