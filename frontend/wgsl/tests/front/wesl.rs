//! Imports and conditions.

use std::sync::Arc;

use shadelog_facts::{InputError, Module, Relation, Source};
use shadelog_wgsl::{Anchor, Host, HostValue};

use crate::{about, accepted, lower_with, refusal, rows};

/// Modules by their paths, such as `package/light`. Flags that start with `ON` are on.
struct Project<'a>(&'a [(&'a str, &'a str)]);

impl Host for Project<'_> {
    fn flag(&self, name: &str) -> bool {
        name.starts_with("ON")
    }

    fn constant(&self, name: &str) -> Option<HostValue> {
        (name == "SIZE").then_some(HostValue::Int(16))
    }

    fn lacks_package(&self, _: &Source, name: &str) -> bool {
        name == "uninstalled"
    }

    fn module(&self, _: &Source, anchor: Anchor, path: &[&str]) -> Result<Arc<Source>, String> {
        let start = match anchor {
            Anchor::Package => "package".to_owned(),
            Anchor::Super(levels) => format!("up{levels}"),
            Anchor::Named(name) => name.to_owned(),
        };
        let name = [&[start.as_str()], path].concat().join("/");
        match self.0.iter().find(|(known, _)| *known == name) {
            Some((_, text)) => Ok(Source::written(name, *text)),
            None => Err(format!("there is no {name}")),
        }
    }
}

const MODULES: [(&str, &str); 15] = [
    (
        "package/light",
        "const POWER = 2; fn shade() -> i32 { return POWER; } fn spare() { wrong(); }",
    ),
    ("package/again", "@publish import package::light::shade;"),
    (
        "package/tools",
        "import package::light::{POWER, *}; private const max = 1; const SEED = 1; fn lit() { _ = shade(); }
         public const OPEN = 4; @compute @workgroup_size(1) public fn run() {}",
    ),
    ("package/prelude", "public import package::tools::{OPEN, run};"),
    ("package/rival", "const OPEN = 5; const max = 6;"),
    ("library/api", "public const SHOWN = INNER; const INNER = 8;"),
    ("constants", "const TAU = 6;"),
    ("constants/units", "const KILO = 1000;"),
    ("package/entry", "@compute @workgroup_size(1) fn run() {}"),
    (
        "package/ping",
        "import package::pong::b; public import package::pong::lost; const a = 1; const c = b;",
    ),
    (
        "package/pong",
        "import package::ping::a; public import package::ping::lost; const b = a + 1;",
    ),
    ("package/broken", "const a = ; const b = 1;"),
    ("package/flagged", "@if(OFF) const extra = 1;"),
    ("up2/noise", "const SEED = 7;"),
    ("maths/consts", "const POWER = 3;"),
];

fn lower(text: &str) -> Result<Module, Vec<InputError>> {
    lower_with(text, &Project(&MODULES))
}

/// The value of `expression` after the `items`.
#[track_caller]
fn value(items: &str, expression: &str) -> String {
    let module = accepted(lower(&format!("{items} const it = {expression};")));
    about(&module, Relation::IntValue, "ni", expression).unwrap()
}

#[track_caller]
fn declared(text: &str) -> Vec<String> {
    rows(&accepted(lower(text)), Relation::Name, "_s")
}

#[test]
fn each_form_of_import_leads_to_its_declaration() {
    assert_eq!(value("import package::light::POWER;", "POWER"), "2");
    assert_eq!(value("import package::light;", "light::POWER"), "2");
    assert_eq!(value("import package::light::*;", "POWER"), "2");
    assert_eq!(value("import super::super::noise::SEED as S;", "S"), "7");
    assert_eq!(value("", "maths::consts::POWER"), "3");
    let both = "import {package::{light::POWER}, maths::consts::POWER as OTHER,};";
    assert_eq!(value(both, "POWER * 10 + OTHER"), "23");
    assert_eq!(
        value("import constants::SIZE;", "SIZE + constants::SIZE"),
        "32"
    );
}

#[test]
fn a_declaration_hides_a_wildcard() {
    assert_eq!(
        value("import package::light::*; const POWER = 5;", "POWER"),
        "5"
    );
}

#[test]
fn a_wildcard_takes_only_what_is_visible() {
    let tools = "import package::tools::*; fn f() { lit(); }";
    assert_eq!(value(tools, "max(SEED, OPEN)"), "4");
    assert_eq!(
        value(&format!("import package::rival::*; {tools}"), "max"),
        "6"
    );
    for (items, name) in [
        (tools, "POWER"),
        (tools, "shade"),
        ("import library::api::*;", "INNER"),
    ] {
        let errors = refusal(lower(&format!("{items} fn g() {{ _ = {name}; }}")));
        assert!(
            errors.starts_with(&format!("[{name}] unknown name")),
            "{errors}"
        );
    }
}

#[test]
fn two_ways_to_one_declaration_do_not_collide() {
    for imports in [
        "import package::{tools::*, prelude::*};",
        "import package::{tools::OPEN, prelude::OPEN};",
        "import package::{tools::{OPEN, *}, rival::*};",
        "@if(ON) import package::tools::{OPEN, run}; import package::tools::OPEN;",
    ] {
        assert_eq!(value(imports, "OPEN"), "4", "{imports}");
    }
    assert_eq!(value("import package::{tools::*, rival::*};", "SEED"), "1");
}

#[test]
fn a_re_exported_entry_point_is_part_of_the_pipeline() {
    let module = accepted(lower("public import package::prelude::{run, OPEN};"));
    assert_eq!(rows(&module, Relation::EntryPoint, "ns"), ["run | compute"]);
    assert_eq!(rows(&module, Relation::Kept, "n_"), ["OPEN", "run"]);
}

#[test]
fn what_comes_from_an_absent_package_is_unknown() {
    for imports in [
        "import uninstalled::{T, a::g};",
        "import uninstalled::a::*;",
    ] {
        let module = accepted(lower(&format!(
            "{imports} fn f() -> T {{ return g(max(1, 2)); }}"
        )));
        assert_eq!(
            rows(&module, Relation::AbsentPackage, "n__"),
            ["uninstalled"]
        );
    }
    let errors = refusal(lower("import uninstalled::g; fn f() { g(); h(); }"));
    assert_eq!(errors, "[h] unknown name `h`");
}

#[test]
fn a_dependency_may_be_named_constants() {
    let sum = "constants::TAU + constants::units::KILO + constants::SIZE";
    assert_eq!(value("", sum), "1022");
}

#[test]
fn what_the_specification_forbids_is_refused() {
    let cases = [
        (
            "const a = package::tools::max;",
            "[max]",
            "declares it `private`",
        ),
        (
            "const a = package::tools::POWER;",
            "[POWER]",
            "only imports it",
        ),
        (
            "const a = library::api::INNER;",
            "[INNER]",
            "another package",
        ),
        (
            "public import package::tools::SEED;",
            "[SEED]",
            "is not `public`",
        ),
        (
            "public import package::tools::*;",
            "[public]",
            "cannot be `public`",
        ),
        (
            "private import package::tools::SEED;",
            "[private]",
            "cannot be `private`",
        ),
        ("import *;", "[*]", "expected a module"),
        (
            "import package::tools::{SEED, SEED};",
            "[SEED]",
            "imported twice",
        ),
        (
            "import package::{tools::OPEN, rival::OPEN};",
            "[OPEN]",
            "two places",
        ),
        (
            "import package::tools::OPEN; const OPEN = 1;",
            "[OPEN]",
            "imported and declared",
        ),
        (
            "import package::{tools::*, rival::*}; const a = OPEN + OPEN;",
            "[OPEN]",
            "ambiguous",
        ),
        (
            "@fragment private fn f() {}",
            "[f]",
            "an entry point cannot",
        ),
        (
            "@group(0) @binding(0) private var s: sampler;",
            "[s]",
            "a resource cannot",
        ),
        (
            "@if(ON) @if(ON_TOO) const a = 1;",
            "[@if(ON_TOO)]",
            "only one condition",
        ),
        ("fn f() @if(ON) {}", "[@if(ON)]", "on a body"),
        (
            "fn f() -> @if(ON) u32 { return 1; }",
            "[@if(ON)]",
            "on a result",
        ),
    ];
    for (text, place, words) in cases {
        let errors = refusal(lower(text));
        assert!(
            errors.starts_with(place) && errors.contains(words),
            "{errors}"
        );
        assert_eq!(errors.lines().count(), 1, "{errors}");
    }
}

#[test]
fn conditions_stand_in_a_for_header() {
    let text = "fn f() {
        for (@if(ON) var a = 0; a < 4; @if(OFF) missing++) {}
        for (@if(OFF) var b = 0; ; @if(ON) missing()) { break; }
    }
    fn missing() {}";
    assert_eq!(declared(text), ["a", "f", "missing"]);
}

#[test]
fn only_what_is_used_is_brought_in() {
    let text = "import package::{again::shade, absent::thing}; fn f() { _ = shade(); }";
    let imported = rows(&accepted(lower(text)), Relation::Imported, "n");
    assert_eq!(imported, ["POWER", "shade"]);
}

#[test]
fn an_imported_entry_point_is_a_plain_function() {
    let module = accepted(lower("fn f() { package::entry::run(); }"));
    assert_eq!(rows(&module, Relation::Function, "_s"), ["f", "run"]);
    assert!(rows(&module, Relation::EntryPoint, "ns").is_empty());
}

#[test]
fn modules_may_import_each_other() {
    assert_eq!(value("", "package::ping::c"), "2");
}

#[test]
fn a_faulty_import_is_one_error() {
    let cases = [
        (
            "import package::light::shaed; fn f() { shaed(); shaed(); }",
            "[shaed] cannot resolve the import `package::light::shaed`: package/light does not \
             declare `shaed` (did you mean `shade`?)",
        ),
        (
            "import package::absent; fn f() { absent::a(); absent::b(); }",
            "[absent] cannot resolve the import `package::absent::a`: there is no package/absent",
        ),
        (
            "import package::absent::*; const a = u32(); const b = f32();",
            "[absent] cannot resolve the import `package::absent`: there is no package/absent",
        ),
        (
            "const a = package::ping::lost;",
            "[lost] cannot resolve the import `package::pong::lost`: modules import it from each \
             other in a circle",
        ),
        (
            "const a = package::broken::a; const b = package::broken::b;",
            "[;] expected an expression, found `;`",
        ),
        (
            "const a = constants::DEPTH;",
            "[DEPTH] cannot resolve the import `constants::DEPTH`: the host gives this constant no \
             value (set it with `--define DEPTH=VALUE`, or in shadelog.toml)",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(refusal(lower(text)), expected);
    }
}

#[test]
fn an_error_in_an_import_points_into_its_file() {
    let errors = lower("fn f() { package::light::spare(); }").unwrap().errors;
    let place = errors[0].location.as_ref().unwrap();
    assert_eq!(
        (&*place.source.name, place.text()),
        ("package/light", "wrong")
    );
}

#[test]
fn a_chain_of_conditions_keeps_one_arm() {
    let chain = |first, second| {
        declared(&format!(
            "@if({first}) const a = 1; @elif({second}) const b = 1; @else const c = 1;"
        ))
    };
    assert_eq!(chain("ON", "ON"), ["a"]);
    assert_eq!(chain("ON && OFF", "OFF || !(OFF)"), ["b"]);
    assert_eq!(chain("false", "!true"), ["c"]);
}

#[test]
fn conditions_stand_on_members_parameters_statements_cases_and_blocks() {
    let text = "struct S { @if(OFF) a: u32, @else b: u32 }
        @if(OFF) { const c = 1; const d = 1; } @else { const e = 1; }
        fn f(@if(OFF) g: u32, @if(ON) h: u32) {
            @if(OFF) let i = 1;
            @if(ON) { let j = 1; }
            switch j { @if(OFF) case 1 { let k = 1; } default { let l = 1; } }
        }";
    assert_eq!(declared(text), ["S", "b", "e", "f", "h", "j", "l"]);
}

#[test]
fn what_only_disabled_code_names_is_kept() {
    let text = "const a = 1; const b = 1; const c = 1;
        fn f() { @if(OFF) { @if(OFF) _ = a; _ = b; } }";
    assert_eq!(
        rows(&accepted(lower(text)), Relation::Kept, "n_"),
        ["a", "b"]
    );
}

#[test]
fn a_name_behind_a_flag_says_so() {
    for text in [
        "@if(OFF) const a = 1; const b = a;",
        "const b = package::flagged::extra;",
    ] {
        assert!(
            refusal(lower(text)).contains("it may need a flag that is off"),
            "{text}"
        );
    }
}

#[test]
fn a_faulty_condition_is_refused() {
    assert_eq!(
        refusal(lower("@else const a = 1;")),
        "[@else] no `@if` comes directly before this"
    );
    assert_eq!(
        refusal(lower("@if(A == 1) const a = 1;")),
        "[A == 1] a condition may hold only flags, `true`, `false`, `!`, `&&` and `||`"
    );
}
