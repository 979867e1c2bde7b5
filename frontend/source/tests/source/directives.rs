use std::sync::Arc;

use shadelog_facts::Source;
use shadelog_source::{
    Environment, Mapped, Refusal, Setting, Shader, Value, branches, contents, preprocess,
};

/// Files by name, of which the first is the shader, and defines as `NAME=VALUE`.
struct Project<'a>(&'a [(&'a str, &'a str)], &'a [&'a str]);

impl Project<'_> {
    fn defines(&self) -> impl Iterator<Item = (String, Value)> {
        let each = self.1.iter().filter_map(|define| define.split_once('='));
        each.map(|(name, value)| (name.to_owned(), Value::of(value)))
    }

    fn run(&self) -> Result<Shader, Refusal> {
        let (name, text) = self.0[0];
        let text = Mapped::of(&Source::written(name, text));
        preprocess(&text, Setting::default(), self)
    }

    /// The output with single spaces, or what is wrong and where.
    fn output(&self) -> String {
        match self.run() {
            Ok(shader) => Vec::from_iter(shader.text.text().split_whitespace()).join(" "),
            Err(Refusal::Fault(it)) => format!("{} <{}>", it.message, it.location.unwrap().text()),
            Err(Refusal::Skipped(it)) => format!("skipped <{}>", it.place.text()),
        }
    }

    /// The file and the rest of the line at which `part` of the output was typed.
    fn place(&self, part: &str) -> String {
        let text = self.run().unwrap().text;
        let start = text.text().find(part).unwrap();
        let at = text.locate(start..start + part.len());
        let rest = at.source.text[at.span.start..].lines().next().unwrap();
        format!("{}: {rest}", at.source.name)
    }
}

impl Environment for Project<'_> {
    fn define(&self, name: &str) -> Option<Value> {
        Some(self.defines().find(|(other, _)| other == name)?.1)
    }

    fn texts(&self) -> Vec<(String, Value)> {
        let is_text = |(_, value): &(_, Value)| matches!(value, Value::Text(_));
        self.defines().filter(is_text).collect()
    }

    fn include(&self, from: &Source, name: &str) -> Result<Option<Mapped>, Refusal> {
        Ok(self.original(from, name).as_ref().map(Mapped::of))
    }

    fn original(&self, _: &Source, path: &str) -> Option<Arc<Source>> {
        let &(name, text) = self.0.iter().find(|(name, _)| *name == path)?;
        Some(Source::written(name, text))
    }

    fn module(&self, from: &Source, name: &str) -> Option<Arc<Source>> {
        let mut files = self.0.iter();
        let (path, _) = files.find(|(_, text)| contents::import_path(text) == Some(name))?;
        self.original(from, path)
    }
}

fn expanded(text: &str, defines: &[&str]) -> String {
    Project(&[("main", text)], defines).output()
}

#[test]
fn macros_expand_as_in_c() {
    for (text, expected) in [
        ("#define A B + 1\n#define B A\nA", "A + 1"),
        ("#define F(x) (x * 2)\nF(F(1)) F", "((1 * 2) * 2) F"),
        ("#define F (x)\nF(1)", "(x)(1)"),
        (
            "#define G F\n#define F(a, b) b a\nG((1, 2),\n 3)",
            "3 (1, 2)",
        ),
        ("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2*9*g"),
        (
            "#define J(a, b) a ## b\n#define N 3\nJ(vec, N) J(, x) J(y,)",
            "vecN x y",
        ),
        (
            "#define J(a,b) a##b\n#define K(a,b) J(a,b)\n#define N 3\nK(vec,N)",
            "vec3",
        ),
        (
            "#define V(f, ...) f(__VA_ARGS__)\nV(a, 1, 2) V(b)",
            "a(1, 2) b()",
        ),
        ("#define L 1 + \\\r\n 2 // two\r\nL", "// two 1 + 2"),
        ("#define A 1\n#undef A\nA", "A"),
        ("#define M -1\n-M", "- -1"),
        ("/*\n#define A 1\n*/ A", "/* #define A 1 */ A"),
    ] {
        assert_eq!(expanded(text, &[]), expected, "{text}");
    }
}

#[test]
fn conditions_read_macros_and_defines() {
    let defines = ["ON=true", "OFF=false", "ZERO=0", "N=3", "U=8u"];
    for (condition, holds) in [
        ("ifdef ON", true),
        ("ifdef OFF", false),
        ("ifdef ZERO", true),
        ("ifndef NONE", true),
        ("if defined ON && !defined(NONE)", true),
        ("if N * 2 + 1 == 7 && U >> 1 == 0x4", true),
        ("if OFF == false", true),
        ("if NONE || ZERO", false),
        ("if 1 || 1 / 0", true),
        ("if N < 3 ? 1 : -1 > 0", false),
    ] {
        let text = format!("#{condition}\ntrue\n#else\nfalse\n#endif");
        assert_eq!(expanded(&text, &defines), holds.to_string(), "{condition}");
    }
    let chain = "#if N == 1\n#if (\n#endif\n#elif N == 2\nb\n#else ifdef ON\nc\n#else\nd\n#endif";
    assert_eq!(expanded(chain, &defines), "c");
}

#[test]
fn values_replace_their_names() {
    let text = "#{N}u #N ##FORMAT## T U;\nalias U = f32;";
    let expected = "3u 3 ##FORMAT## vec2f U; alias U = f32;";
    assert_eq!(expanded(text, &["N=3", "T=vec2f", "U=i32"]), expected);
}

#[test]
fn faults_are_placed() {
    for (text, expected) in [
        ("#ifdef A\n", "this has no `#endif` <#ifdef A>"),
        ("#endif", "no `#if` comes before this <#endif>"),
        (
            "#if 1\n#else\n#else\n#endif",
            "this follows an `#else` <#else>",
        ),
        ("#if 1 % 0\n#endif", "this divides by zero <#if 1 % 0>"),
        (
            "#include \"a.wgsl\"",
            "there is no file `a.wgsl` <#include \"a.wgsl\">",
        ),
        ("#error no", "the shader stops at `#error no` <#error no>"),
        ("#ifndef A\n#error no\n#endif", "skipped <#error no>"),
        ("#inclde x", "unknown directive `#inclde` <#inclde x>"),
        ("#repeat 3\n#endrepeat", "skipped <#endrepeat>"),
        (
            "#define F(a) a\nF(1, 2)",
            "the macro `F` takes 1 argument, but is given 2 <F(1, 2)>",
        ),
    ] {
        assert_eq!(expanded(text, &[]), expected);
    }
}

#[test]
fn an_argument_keeps_its_place_and_a_body_takes_that_of_its_call() {
    let project = Project(&[("main", "#define F(x) body(x)\nF(argument);")], &[]);
    assert_eq!(project.place("argument"), "main: argument);");
    assert_eq!(project.place("body"), "main: F(argument);");
}

#[test]
fn declarations_are_included_once_and_statements_each_time() {
    let main = "#include <d>\n#include \"d\"\nfn f() {\n#include <s>\n#include <s>\n}";
    let files = [
        ("main", main),
        ("d", "enable f16; fn g() {}"),
        ("s", "g();"),
    ];
    let project = Project(&files, &[]);
    assert_eq!(
        project.output(),
        "enable f16; fn g() {} fn f() { g(); g(); }"
    );
    assert_eq!(project.place("g();"), "s: g();");
}

#[test]
fn a_file_that_includes_another_is_still_pasted_once() {
    let files = [
        ("a", "#include <b>\n#include <b>"),
        ("b", "#include <c>\nfn b() {}"),
        ("c", "fn c() {}"),
    ];
    assert_eq!(Project(&files, &[]).output(), "fn c() {} fn b() {}");
}

#[test]
fn what_a_branch_not_taken_would_use_is_kept() {
    let text =
        "#define M f\nvar a: u32; var b: u32; fn f() { a++; }\n#ifdef X\nconst c = M();\n#endif";
    let remarks = Project(&[("a", text)], &[]).run().unwrap().remarks;
    assert_eq!(
        ["a", "b"].map(|name| remarks.kept.contains(name)),
        [true, false]
    );
    assert_eq!(Vec::from_iter(remarks.awaited), ["c"]);
}

#[test]
fn a_guard_or_an_import_ends_a_cycle() {
    let guarded = "#ifndef G\n#define G\n#include <a>\nx\n#endif";
    assert_eq!(Project(&[("a", guarded)], &[]).output(), "x");
    let files = [("a", "#import <b>\nx"), ("b", "#import <a>\ny")];
    assert_eq!(Project(&files, &[]).output(), "y x");
    let output = Project(&[("a", "#include <a>")], &[]).output();
    assert!(output.starts_with("`a` includes itself"), "{output}");
}

#[test]
fn growth_and_depth_are_refused() {
    let steps = |step: &dyn Fn(usize) -> String| (0..60).map(step).collect::<String>();
    let doubling = steps(&|n| format!("#define M{n} M{0} M{0}\n", n + 1)) + "M0";
    let pasting = "#define J(a) a##a\n#define D(a) J(a)\n".to_owned() + &"D(".repeat(40) + "x";
    for (text, expected) in [
        (doubling, "more than 1000000 tokens"),
        (pasting + &")".repeat(40), "more than 1000000 tokens"),
        ("#if 1\n".repeat(5000), "nested more than 100"),
        (
            format!("#if {}\n#endif", "(".repeat(5000)),
            "at most 100 levels",
        ),
        (
            format!("#define F(x) x\n{}{}", "F(".repeat(200), ")".repeat(200)),
            "nested more",
        ),
    ] {
        let output = expanded(&text, &[]);
        assert!(output.contains(expected), "{output}");
    }
    let files = (0..40).map(|n| (n.to_string(), format!("#include <{}>\n", n + 1).repeat(2)));
    let files: Vec<_> = files.chain([("40".into(), String::new())]).collect();
    let files: Vec<_> = files.iter().map(|(a, b)| (&**a, &**b)).collect();
    assert!(
        Project(&files, &[])
            .output()
            .contains("more than 10000 times")
    );
}

#[test]
fn line_markers_lead_to_the_original() {
    let made = "# 1 \"a\"\n# 2 \"a\" 2\nlet x = 64 + y;\n# 1 \"gone\"\nlost";
    let files = [("made", made), ("a", "#define N 64\n    let x  = N + y;\n")];
    let project = Project(&files, &[]);
    assert_eq!(project.place("64"), "a: N + y;");
    assert_eq!(project.place("y"), "a: y;");
    assert_eq!(project.place("lost"), "made: lost");
}

#[test]
fn naga_oil_becomes_wesl() {
    let module = ("m", "#define_import_path a::b\nfn f() {}");
    for (text, expected) in [
        (
            "#import a::{\nb::f as g, b::idle}\ng()",
            "import package::m·a··b::f as g; g()",
        ),
        ("#import a::b as B;\nB::f() x.B", "package::m·a··b::f() x.B"),
        (
            "#import a::b f, idle\nf()",
            "import package::m·a··b::f as f; f()",
        ),
        (
            "#import \"m\"::f\nf()",
            "import package::m··m·::f as f; f()",
        ),
        (
            "#import a::b::f\noverride fn f() { f(); }",
            "import package::m·a··b::f as f; fn m·f() { f(); }",
        ),
        ("#import a::b\nf()", "fn f() {} f()"),
        ("#import gone as G\nG::f()", "ǂG_fǂ()"),
        (
            "#import a::b::f\n#import c::f\nf()",
            "`f` is imported from two modules <f>",
        ),
    ] {
        assert_eq!(Project(&[("main", text), module], &[]).output(), expected);
    }
}

#[test]
fn each_branch_has_defines_that_take_it() {
    let needs = |text: &str| {
        let each = branches(text).into_iter().map(|branch| {
            let needs = branch.needs.iter().map(|(name, is)| format!("{name}={is}"));
            format!(
                "{} {}",
                text[branch.range].trim(),
                needs.collect::<Vec<_>>().join(",")
            )
        });
        each.collect::<Vec<_>>()
    };
    assert_eq!(
        needs("#if defined(A) || B\na\n#elif N > 2\nb\n#endif"),
        ["a A=true", "b A=false,B=false,N=3"]
    );
    assert_eq!(
        needs("@if(A && !B) a: array<f32, 2>, @else b; c;"),
        ["a: array<f32, 2>, A=true,B=false", "b; A=false"]
    );
}

#[test]
fn declared_names_are_those_at_module_scope() {
    let text = "@group(0) var<storage, read> a: A; struct A { b: f32 } @if(X) { const c = 1; }
        @compute fn d() { let e = 1; var f = 2; }";
    assert_eq!(
        Vec::from_iter(contents::declared_names(text)),
        ["a", "A", "c", "d"]
    );
}

#[test]
fn every_place_of_a_jumble_lies_in_its_file() {
    #[rustfmt::skip]
    const PIECES: [&str; 40] = [
        "\n#if ", "\n#ifdef ", "\n#else", "\n#elif ", "\n#endif", "\n#define ", "\n#define F(x,y) ",
        "\n#undef ", "\n#include <b>\n", "\n#import ", "\n# 2 \"b\"\n", "\n#line 1\n", "\n", "\r\n",
        "\n#define_import_path m\n", "F(", "F", "x", "N", "é", "(", ")", ",", "##", "#", "#{N}", "{",
        "}", "::", "m", "\"", "\\", "/*", "*/", "//", " ", "1", ";", "enable f16;", "@if(",
    ];
    let mut state = 1_u64;
    let mut next = |below: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        (state >> 33) as usize % below
    };
    let mut shaders = 0;
    for _ in 0..20_000 {
        let [a, b] = [(); 2].map(|()| String::from_iter((0..next(12)).map(|_| PIECES[next(40)])));
        branches(&a)
            .into_iter()
            .for_each(|branch| assert!(a.get(branch.range).is_some()));
        let places = match Project(&[("a", &a), ("b", &b)], &["N=2"]).run() {
            Ok(Shader { text, .. }) => {
                shaders += 1;
                let starts = text.text().char_indices().map(|(at, _)| at);
                starts
                    .map(|at| text.locate(at..text.text().len()))
                    .collect()
            }
            Err(Refusal::Fault(error)) => vec![error.location.unwrap()],
            Err(Refusal::Skipped(skipped)) => vec![skipped.place],
        };
        for place in places {
            let file = if place.source.name == "a" { &a } else { &b };
            assert!(
                place.source.text == *file && file.get(place.span).is_some(),
                "{a:?} {b:?}"
            );
        }
    }
    assert!(shaders > 5000, "{shaders}");
}
