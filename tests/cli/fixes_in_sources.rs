//! Fixes in the strings of programs, and in text with macros, holes and directives.

use crate::fixes::{SQUARE, fixed_by, lint};
use crate::sandbox::Sandbox;

const HEAD: &str = "@fragment fn main(@location(0) a: f32)";

/// Puts each `discard` in a block of its own, which takes braces and new lines.
fn in_braces(name: &str, text: &str) -> String {
    let body = "statement(at, \"discard\"), parent(at, x), parent(x, f), function(f, _)";
    let rules = lint("@[replace(at, \"{{\\n{at}\\n}}\")]", body);
    fixed_by(&rules, name, &text.replace("HEAD", HEAD)).replace(HEAD, "HEAD")
}

fn squared(name: &str, text: &str) -> String {
    fixed_by(SQUARE, name, &text.replace("HEAD", HEAD)).replace(HEAD, "HEAD")
}

#[test]
fn new_text_takes_the_escapes_of_its_string() {
    let cases = [
        (
            "a.js",
            "const s = `\r\nHEAD {\r\n  discard;\r\n}`;",
            "const s = `\r\nHEAD {\r\n  {\r\n    discard;\r\n  }\r\n}`;",
        ),
        (
            "a.js",
            r"const s = 'HEAD {\n\tdiscard;\n}';",
            r"const s = 'HEAD {\n\t{\n\t\tdiscard;\n\t}\n}';",
        ),
        (
            "a.js",
            "const s = [\n'HEAD {',\n'  discard;',\n'}'].join('\\n');",
            "const s = [\n'HEAD {',\n'  {\\n    discard;\\n  }',\n'}'].join('\\n');",
        ),
        (
            "a.cpp",
            "const char* s = \"HEAD {\\n\"\n  \"  discard;\\n\"\n  \"}\";",
            "const char* s = \"HEAD {\\n\"\n  \"  {\\n    discard;\\n  }\\n\"\n  \"}\";",
        ),
        (
            "a.py",
            "s = f'''\nHEAD {{\n  discard;\n}}'''\n",
            "s = f'''\nHEAD {{\n  {{\n    discard;\n  }}\n}}'''\n",
        ),
        (
            "a.rs",
            "fn s() -> String { format!(\"HEAD {{\n  discard;\n}}\") }",
            "fn s() -> String { format!(\"HEAD {{\n  {{\n    discard;\n  }}\n}}\") }",
        ),
        (
            "a.py",
            "s = r'HEAD { discard; }'\n",
            "s = r'HEAD { {     discard; } }'\n",
        ),
    ];
    for (name, before, after) in cases {
        assert_eq!(in_braces(name, before), after);
    }
}

#[test]
fn a_line_leaves_its_string_with_its_escape() {
    let rules = lint("@[delete(at)]", "statement(at, \"discard\"), x = at");
    let cases = [
        r"const s = 'HEAD {\n|  discard;\n|}';",
        "const s = 'HEAD {\\n' +\n  '|  discard;\\n|' +\n  '}';",
        "const s = ['HEAD {', '|  discard;|', '}'].join('\\n');",
    ];
    for case in cases.map(|case| case.replace("HEAD", HEAD)) {
        let parts = Vec::from_iter(case.split('|'));
        assert_eq!(
            fixed_by(&rules, "a.js", &parts.concat()),
            [parts[0], parts[2]].concat()
        );
    }
}

#[test]
fn a_macro_or_a_constant_is_quoted_as_it_was_typed() {
    assert_eq!(
        squared("a.wgsl", "#define K 3.0\nHEAD { _ = pow(a + K, 2.0); }"),
        "#define K 3.0\nHEAD { _ = (a + K) * (a + K); }"
    );
    assert_eq!(
        squared(
            "a.js",
            "const K = 3; const s = `HEAD { _ = pow(a + ${K}, 2.0); }`;"
        ),
        "const K = 3; const s = `HEAD { _ = (a + ${K}) * (a + ${K}); }`;"
    );
}

#[test]
fn nothing_is_changed_inside_a_macro_or_a_hole() {
    let cases = [
        (
            "a.wgsl",
            "#define SQUARE(x) pow(x, 2.0)\nHEAD { _ = SQUARE(a); }",
        ),
        (
            "a.wgsl",
            "#define BOTH(x) (x + x)\nHEAD { _ = BOTH(pow(a, 2.0)); }",
        ),
        (
            "a.wgsl",
            "HEAD { _ = pow(a,\n#ifdef CUBE\n3.0\n#else\n2.0\n#endif\n); }",
        ),
        (
            "a.js",
            "export const s = (k) => `HEAD { _ = pow(a + ${k}, 2.0); }`;",
        ),
        (
            "a.js",
            "export const part = 'pow(a, 2.0)'; const s = `HEAD { _ = ${part}; }`;",
        ),
    ];
    for (name, text) in cases {
        assert_eq!(squared(name, text), text);
    }
}

#[test]
fn an_else_stays_with_its_if() {
    let rules = lint("@[delete(at)]", "statement(at, \"discard\"), x = at");
    let shader = "fn f() {\n    @if(false) _ = 0;\n    @if(true) discard;\n    @else _ = 1;\n}\n";
    assert_eq!(fixed_by(&rules, "a.wesl", shader), shader);
}

#[test]
fn a_directive_goes_above_includes_and_flags_but_not_below_a_prelude() {
    let fixed = |config: &str, text: &str| {
        let files = [
            ("shadelog.toml", config),
            ("part.wgsl", "const one = 1;\n"),
            ("a.wgsl", text),
        ];
        let sandbox = Sandbox::new(&files);
        sandbox.run("analyze . --fix");
        assert_eq!(sandbox.read("part.wgsl"), files[1].1);
        sandbox.read("a.wgsl")
    };
    let half = "const half = 0.5h;\n";
    for head in [
        "#include \"part.wgsl\"\n",
        "#ifndef A\nconst two = 2;\n#endif\n",
    ] {
        assert_eq!(
            fixed("", &[head, half].concat()),
            ["enable f16;\n", head, half].concat()
        );
    }
    assert_eq!(
        fixed("[preludes]\n\"a.wgsl\" = [\"part.wgsl\"]", half),
        half
    );
}
