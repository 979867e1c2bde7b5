//! A lint that a release adds breaks no fixture and no rule file of an earlier one.

use shadelog_rules::Rules;

use crate::sandbox::{NO_POW, POW, Sandbox};

#[test]
fn every_lint_but_those_of_the_first_release_says_since_when() {
    let rules = Rules::built_in();
    let original = rules.lints().filter(|lint| lint.since().is_none());
    let mut names: Vec<_> = original.map(|lint| lint.name()).collect();
    names.sort_unstable();
    assert_eq!(names, Vec::from_iter(FIRST_RELEASE.split_whitespace()));
}

#[test]
fn an_ill_typed_fixture_passes_unless_it_names_the_lint() {
    let ill_typed = "fn f() -> u32 {\n    let x: bool = 1.5;\n    return x;\n}\n";
    let expecting = format!(
        "{ill_typed}{}",
        POW.replace("2.0);", "2.0); // expect: no_pow")
    );
    let own = Sandbox::new(&[("a.wgsl", &expecting), ("no_pow.dl", NO_POW)]);
    let bare = Sandbox::new(&[("a.wgsl", ill_typed)]);
    for run in [own.run("test ."), bare.run("test .")] {
        assert_eq!(run.status, 0, "{}", run.transcript());
    }
}

#[test]
fn a_fixture_that_expects_a_syntax_error_is_not_judged_further() {
    let shader = format!("fn ( // expect: invalid_input\n{POW}fn (");
    let run = Sandbox::new(&[("a.wgsl", &shader), ("no_pow.dl", NO_POW)]).run("test .");
    assert_eq!(run.status, 0, "{}", run.transcript());
}

#[test]
fn a_users_lint_hides_a_later_one_of_its_name() {
    let rules = Rules::built_in();
    for lint in rules.lints().filter(|lint| lint.since().is_some()) {
        let name = lint.name();
        let sandbox = Sandbox::new(&[("a.wgsl", POW), ("own.dl", &NO_POW.replace("no_pow", name))]);
        let run = sandbox.run("analyze a.wgsl --rules own.dl --format json");
        assert_eq!(run.findings(), [format!("a.wgsl:2:12 warning {name}")]);
        assert!(
            run.stderr.contains("hides the built-in lint"),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn keys_say_how_a_lint_treats_flag_sets_and_libraries() {
    let config = "rules = [\"own.dl\"]\n[flag_sets]\nfast = {}\nslow = { SLOW = true }";
    let main = "import package::lib::square;\nfn f(x: f32) { _ = square(x); @if(SLOW) { _ = pow(x, x); } }";
    let files = |name: &str, keys: &str| {
        let rule = NO_POW
            .replace("no_pow", name)
            .replace("help =", &format!("{keys} help ="));
        let files = [
            ("shadelog.toml", config),
            ("own.dl", &rule),
            ("main.wesl", main),
            ("lib.wesl", POW),
        ];
        let found = Sandbox::new(&files).findings(".");
        Vec::from_iter(
            found
                .iter()
                .map(|one| one[..one.find('.').unwrap()].to_owned()),
        )
    };
    assert_eq!(files("no_pow", ""), ["lib", "main"]);
    assert_eq!(files("no_pow", "flag_sets = \"all\","), ["lib"]);
    assert_eq!(files("no_pow", "libraries = \"skip\","), ["main"]);
    assert_eq!(files("unused_pow", ""), ["lib"]);
    assert_eq!(files("unused_pow", "flag_sets = \"any\","), ["lib", "main"]);
}

#[test]
fn a_lint_is_a_refusal_by_its_basis_and_not_by_its_name() {
    let shader = "fn f(x: f32) {\n#ifdef FAST\n    _ = x;\n#endif\n    _ = pow(x, 2.0);\n}\n";
    let is_taken_back = |name: &str, keys: &str| {
        let rule = format!(
            "@[lint(severity = \"error\", {keys} message = \"no\")]\n.decl {name}(at: Node)\n\
             {name}(c) :- builtin_call(c, \"pow\"), 1 = count : statement(_, \"phony\")."
        );
        let sandbox = Sandbox::new(&[("a.wgsl", shader), ("own.dl", &rule)]);
        let found = sandbox.findings("a.wgsl --rules own.dl");
        !found.contains(&format!("a.wgsl:5:9 error {name}"))
    };
    assert!(is_taken_back("lone_pow", "basis = \"validity\","));
    assert!(!is_taken_back("invalid_pow", ""));
}

const FIRST_RELEASE: &str = "
    barrier_uniformity dangling_handle derivative_uniformity duplicate_export duplicate_type
    exceeds_default_limit forward_reference handle_cycle implicit_padding index_out_of_range
    infinite_loop invalid_emit link_type_mismatch math_domain nan_check needless_read_write
    non_atomic_shared_update select_as_guard subgroup_uniformity unemitted_expression
    unguarded_invocation_index unreachable_code unresolved_import unused_binding
    unused_expression unused_function unused_global unused_type unused_variable
    useless_diagnostic_filter workgroup_race wrong_barrier";
