//! Shaders in strings, and holes, from the host file to its findings.

use crate::sandbox::{BARRIER, Sandbox};

/// The findings of the one file `name`, without its name.
fn findings(name: &str, text: &str) -> Vec<String> {
    let found = Sandbox::new(&[(name, text)]).findings(".");
    let short = |finding: &String| finding[name.len() + 1..].to_owned();
    found.iter().map(short).collect()
}

/// The names of the lints that fire on the template `text`, but for the note on its holes.
fn lints(text: &str) -> Vec<String> {
    let found = findings("a.wgsl", text).into_iter();
    let names = found.map(|finding| finding.rsplit(' ').next().unwrap().to_owned());
    names.filter(|name| name != "not_analysed").collect()
}

#[test]
fn a_finding_stands_in_the_host_file() {
    for (name, open, close) in [
        ("a.ts", "const code = `", "`;"),
        ("a.svelte", "<script>const code = `", "`;</script>"),
        ("a.rs", "const CODE: &str = \"", "\";"),
        ("a.py", "CODE = '''", "'''"),
        ("a.cpp", "auto code = R\"(", ")\";"),
    ] {
        let text = format!("{open}\n{BARRIER}{close}\n");
        for text in [text.replace('\n', "\r\n"), text] {
            assert_eq!(findings(name, &text), ["5:9 error barrier_uniformity"]);
        }
    }
}

#[test]
fn what_is_left_open_is_said_once() {
    for (name, text, place) in [
        ("a.wgsl", "const a = {{b}} + {{c}};", "1:11"),
        (
            "a.js",
            "export const s = /* wgsl */ `const a = b + c;`",
            "1:40",
        ),
        ("a.wesl", "import absent::{b, c};\nconst a = b + c;", "1:8"),
    ] {
        assert_eq!(findings(name, text), [format!("{place} info not_analysed")]);
    }
}

#[test]
fn a_hole_may_be_what_validation_misses() {
    for text in [
        "{{prelude}} @fragment fn f() { _ = 1h; }",
        "@compute {{size}} fn f(@builtin({{id}}) id: u32) { _ = id; }",
        "{{stage}} fn f(@location(0) a: f32) -> @location(0) f32 { return a; }",
        "struct Out { {{members}} } @vertex fn f() -> Out { {{body}} }",
        "@vertex fn f() -> @builtin({{which}}) vec4f { return vec4f({{all}}); }",
        "{{binding}} var t: texture_storage_2d<{{format}}, write>;",
        "fn f(a: u32) { switch a { {{cases}} } }",
        "fn f() { let v{{i}} = array<u32, 2>({{both}}); let v{{i}} = 1; }",
    ] {
        assert_eq!(lints(text), [""; 0], "{text}");
    }
}
