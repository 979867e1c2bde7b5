//! Shaders in the strings of other languages.

use shadelog_facts::Source;
use shadelog_source::strings::{Found, Language, extract};

/// A whole shader on one line, with no brace that a format string would have to double.
const HEAD: &str = "@compute @workgroup_size(1) fn main()";

fn find(name: &str, text: &str) -> Found {
    let language = Language::of(name.rsplit('.').next().unwrap()).unwrap();
    extract(language, &Source::written(name, text.replace("HEAD", HEAD)))
}

/// Each shader, with `?x?` for a stand-in, and ` +` if its host may join more to it.
fn shaders(name: &str, text: &str) -> Vec<String> {
    let shaders = find(name, text).shaders.into_iter();
    let shown = shaders.map(|shader| shader.text().replace("\nǂǂ", " +").replace('ǂ', "?"));
    shown.map(|text| text.replace(HEAD, "HEAD")).collect()
}

#[test]
fn code_that_looks_like_a_quote_hides_no_string() {
    for (name, before) in [
        ("a.js", "let r = /[`'\"/]/g, q = a / b / `x`; // `\n/* ' */"),
        (
            "a.js",
            "if (a) /`/.test(b); x = y++ / 2; z = `${`${'`'}`}${{a: 1}.a}`;",
        ),
        (
            "a.js",
            "#!/bin/node\nclass A { #é = 1_0n; b = c?.d ?? /\\é`/; }",
        ),
        (
            "a.ts",
            "const n = <number>m! / 2, t: `a${string}` = f<T>('/');",
        ),
        (
            "a.jsx",
            "const e = <p a=\"`\\\" b={`}`}>it's ` // <br/>{x && <>`</>}</p>;",
        ),
        (
            "a.tsx",
            "const f = <T,>(x: T) => x, g = <T extends U>(x: T) => '`';",
        ),
        ("A.MJS", "\u{FEFF}let a = 'b\\\r\n`';\r\n"),
    ] {
        let found = shaders(name, &format!("{before}\nconst code = `HEAD {{}}`;"));
        assert_eq!(found, ["HEAD {}"], "{before}");
    }
    for (name, text) in [
        (
            "a.rs",
            "fn q<'a>() -> char { '\"' } /* /* \" */ */ const S: &str = r#\"HEAD {}\"#;",
        ),
        (
            "a.py",
            "'''HEAD {}'''\nx = f\"{a[\"'\"]}\" # \"\ny = b'\\''\nS = r'''HEAD {}'''\n",
        ),
        (
            "a.cpp",
            "int n = 1'000; char c = '\"'; // R\"(\nauto s = u8R\"x(HEAD {})x\"sv;",
        ),
        (
            "a.html",
            "<p>`'</p><!-- <script>`</script> --><SCRIPT>const c = `HEAD {}`</SCRIPT>",
        ),
        (
            "a.vue",
            "<template>{{ '`' }}</template><script lang=ts>const c = `HEAD {}`</script>",
        ),
    ] {
        assert_eq!(shaders(name, text), ["HEAD {}"], "{text}");
    }
    let page = "<script type='x-shader/wgsl'>HEAD {}</script>";
    assert_eq!(shaders("a.html", page), ["HEAD {} +"]);
}

#[test]
fn escapes_lead_back_to_their_places() {
    for (name, text) in [
        (
            "a.js",
            "const s = \"/* é\\\"\\u{1F600}\\ud83d */\\n\\tHEAD \\\n\\x7b h\\u0065re(); }\";",
        ),
        (
            "a.rs",
            "const S: &str = \"/* é\\u{1F600} */\\n\\tHEAD \\\n    \\x7b h\\u{65}re(); }\";",
        ),
        (
            "a.py",
            "S = ('/* \\d\\U0001F600 */\\n'\n  '\\tHEAD \\173 h\\x65re(); }')",
        ),
        (
            "a.cc",
            "auto s = \"/* \\u00e9 */\\n\"\n  \"\\tHEAD \\173 h\\145re(); }\";",
        ),
    ] {
        let shader = find(name, text).shaders.pop().unwrap();
        assert!(
            shader
                .text()
                .ends_with(&format!("*/\n\t{HEAD} {{ here(); }}")),
            "{name}"
        );
        let at = shader.text().find("here").unwrap();
        let place = shader.locate(at..at + 4);
        assert!(
            place.text().starts_with("h\\") && place.text().ends_with("re"),
            "{name}"
        );
    }
}

#[test]
fn constants_of_the_file_are_filled_in() {
    for (name, text) in [
        (
            "a.js",
            "const N = 0x40, z = 0; const b = 'f()'; const s = `HEAD { ${b}; ${ N }; ${z.n}; }`;",
        ),
        (
            "a.ts",
            "const N: number = 64.0 as const\nconst s = 'HEAD { f(); ' + N + '; ' + z.n + '; }'",
        ),
        (
            "a.rs",
            "const N: u32 = 64; fn f() { let s = format!(\"HEAD {{ {}; {N}; {z.n}; }}\", \"f()\"); }",
        ),
        (
            "a.py",
            "N = 64\ndef f(z):\n  b = 'f()'\n  s = f'HEAD {{ {b}; {N}; {z.n}; }}'\n",
        ),
        (
            "a.py",
            "T = 'HEAD {{ {0}; {n}; {z.n}; }}'\ns = T.format('f()', n=64, z=g())\n",
        ),
        (
            "a.cpp",
            "#define B \"f()\"\nconstexpr int N = 64;\nauto s = \"HEAD { \" B \"; \" + std::to_string(N) + \"; \" + z.n + \"; }\";",
        ),
    ] {
        assert_eq!(shaders(name, text), ["HEAD { f(); 64; ?z_n?; }"], "{text}");
    }
}

#[test]
fn a_name_that_may_have_another_value_stays_a_hole() {
    for (name, text) in [
        ("a.js", "let N = 1; N += 1; const s = `HEAD { ${N} }`"),
        ("a.js", "const N = 1 << 6; const s = `HEAD { ${N} }`"),
        (
            "a.js",
            "const M = 1; const N = M + M; const s = `HEAD { ${N} }`",
        ),
        (
            "a.js",
            "const N = 1; function f(a, N = 2) { const s = `HEAD { ${N} }` }",
        ),
        (
            "a.ts",
            "const N = 1; const f = ({ N }: P): T => { const s = `HEAD { ${N} }` }",
        ),
        (
            "a.js",
            "const N = 1; { const { N } = p; const s = `HEAD { ${N} }` }",
        ),
        (
            "a.js",
            "const N = 1; for (const N of all) { const s = `HEAD { ${N} }` }",
        ),
        ("a.js", "{ const N = 1; } const s = `HEAD { ${N} }`"),
        ("a.js", "const N = `${N}`; const s = `HEAD { ${N} }`"),
        (
            "a.py",
            "N = 1\ndef f(N: int) -> str:\n  s = f'HEAD {{ {N} }}'\n",
        ),
        (
            "a.py",
            "def g():\n  N = 1\ndef f():\n  s = f'HEAD {{ {N} }}'\n",
        ),
        ("a.py", "N = 1\nif x:\n  N = 2\ns = f'HEAD {{ {N} }}'\n"),
        (
            "a.rs",
            "fn f() { let mut N = 1; g(&mut N); let s = format!(\"HEAD {{ {N} }}\"); }",
        ),
        (
            "a.cpp",
            "std::string N = \"a\"; auto s = \"HEAD { \" + N + \" }\";",
        ),
    ] {
        assert_eq!(shaders(name, text), ["HEAD { ?N? }"], "{text}");
    }
}

#[test]
fn joined_strings_are_analysed_together_and_not_alone() {
    let parts = "const a = /* wgsl */ `fn f() {}`; const b = `HEAD { f(); }`;";
    for joined in ["a + b", "`${a}${b}`", "[a, b].join('')", "(a + b).trim()"] {
        let text = format!("{parts} device.createShaderModule({{ label: 'x', code: {joined} }});");
        assert_eq!(
            shaders("a.js", &text),
            ["fn f() {}HEAD { f(); }"],
            "{joined}"
        );
    }
    let rust = "fn f() { ShaderSource::Wgsl(concat!(include_str!(\"a\"), \"HEAD {}\").into()); }";
    assert_eq!(shaders("a.rs", rust), ["?include_str_a?HEAD {}"]);
}

#[test]
fn a_string_is_whole_only_if_nothing_can_add_to_it() {
    for (text, expected) in [
        (
            "const code = `HEAD {}`; d.createShaderModule({ code });",
            "HEAD {}",
        ),
        ("export const s = `HEAD {}`;", "HEAD {} +"),
        ("const s = `HEAD {}`; build(s);", "HEAD {} +"),
        ("const s = `HEAD {}`; build(a ? s : b);", "HEAD {} +"),
        (
            "let code = `HEAD {}`; code += more; d.createShaderModule({ code });",
            "HEAD {} +",
        ),
        ("const s = wgsl`fn f() {}`;", "fn f() {} +"),
        (
            "const s = `HEAD { /*BODY*/ }`.replace('/*BODY*/', body);",
            "HEAD { ?BODY? }",
        ),
        (
            "const s = `HEAD {}`.replace(/a/g, b);",
            "HEAD {}\n?changed?",
        ),
    ] {
        assert_eq!(shaders("a.js", text), [expected], "{text}");
    }
}

#[test]
fn a_macro_is_not_part_of_its_own_value() {
    assert_eq!(
        shaders("a.c", "#define S \\\n \"HEAD\" \\\n \" {}\"\n"),
        ["HEAD {}"]
    );
}

#[test]
fn the_attribute_of_a_class_has_users_out_of_sight() {
    let text = "class A(B):\n  wgsl = 'HEAD { MORE_CODE }'\nx = A.wgsl.replace('MORE_CODE', y)\n";
    assert_eq!(shaders("a.py", text), ["HEAD { ?MORE_CODE? } +"]);
}

#[test]
fn other_languages_and_prose_draw_nothing() {
    for text in [
        "Write @compute before fn main() to make a kernel.",
        "Like this:\n@compute @workgroup_size(1) fn main() {}",
        "@media print { a { color: red; } } @group(1) {}",
        "struct Light { vec3 at; }; void main() { vec4 c = vec4(1.0); } // @vertex",
        "select * from t where a = @location(1)",
        "fn main() { let x: f32 = 1.0; } // wgsl",
        "const code = \"@vertex fn v() {}\";",
        "let x = vec3f(1.0);",
        "{% for a in b %} @compute {% endfor %}",
    ] {
        let found = find("a.js", &format!("const s = `{text}`;"));
        assert!(
            found.shaders.is_empty() && found.skipped.is_empty(),
            "{text}"
        );
    }
}

#[test]
fn a_fragment_is_skipped_with_its_reason() {
    for (text, place, reason) in [
        ("let x = ${y};", "let", "no declaration starts here"),
        (
            "@location(0) uv: vec2f,",
            "uv",
            "no declaration starts here",
        ),
        ("var a: vec3f = b;", "var", "no declaration starts here"),
        ("HEAD {", "@", "has no end"),
        ("fn f() {} }", "}", "closes nothing"),
        ("varying uv: vec2f; HEAD {}", "varying", "dialect"),
        ("HEAD { {% for i in n %} }", "{% for i in n %}", "loops"),
    ] {
        let found = find("a.js", &format!("const s = /* wgsl */ `{text}`;"));
        let [skipped] = &found.skipped[..] else {
            panic!("{text}: {found:?}");
        };
        assert_eq!((skipped.place.text(), found.shaders.len()), (place, 0));
        assert!(skipped.reason.contains(reason), "{}", skipped.reason);
    }
}

#[test]
fn named_strings_are_chunks() {
    let text =
        "export let A: string = /*wgsl*/ `let a = 1;`; const all = { B: `var<private> b = 1;` };
        export default /* wgsl */ `fn c() {}`;";
    let chunks = find("src/C.ts", text).chunks;
    assert_eq!(
        chunks.iter().map(|(name, _)| &**name).collect::<Vec<_>>(),
        ["A", "B", "C"]
    );
}

#[test]
fn bundles_are_not_searched() {
    let shader = "const s = `HEAD {}`;";
    for (name, rest) in [
        ("app.min.js", String::new()),
        ("app.js", "\n//# sourceMappingURL=app.js.map".to_owned()),
        ("app.js", "a(b);".repeat(300)),
    ] {
        assert_eq!(shaders(name, &format!("{shader}{rest}")), [""; 0]);
    }
    assert_eq!(
        shaders("min.js", &format!("{shader}[{}]", "1,".repeat(900))).len(),
        1
    );
}

#[test]
fn every_place_lies_in_its_file_whatever_the_text() {
    let pieces: Vec<_> = "/*wgsl*/|`|${|}|{|{{|}}|\"|'|\"\"\"|f\"|r#\"|\"#|R\"(|)\"|\\|\\u{|\\x|é|😀|\n|\r| |HEAD{}|HEAD|\
        const a=|a|+|(|)|[|]|,|;|.join(|.format(|.replace(|format!(|/|/*|//|#|#if |#import |<a|</a>|>|/>|\
        <script>|</script>|def f():|%s|$|{%|%}|1.|:"
        .split('|')
        .collect();
    let mut state = 1_u64;
    let mut pick = || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        pieces[(state >> 33) as usize % pieces.len()]
    };
    let mut shaders = 0;
    for round in 0..3000 {
        let (name, open, close) = [
            ("a.jsx", "x=/*wgsl*/`", "`"),
            ("a.html", "<script>x=/*wgsl*/`", "`"),
            ("a.rs", "let x=/*wgsl*/\"", "\""),
            ("a.py", "x=f\'\'\'", "\'\'\'"),
            ("a.cpp", "x=R\"wgsl(", ")wgsl\""),
        ][round % 5];
        let [before, within, after] =
            [3, 4, 9].map(|count| (0..count).map(|_| pick()).collect::<String>());
        let found = find(
            name,
            &format!("{before}\n{open}HEAD {{ {within} }}{close}{after}"),
        );
        let mut places: Vec<_> = found.skipped.into_iter().map(|it| it.place).collect();
        for shader in &found.shaders {
            let each = shader.text().char_indices();
            places.extend(each.map(|(at, c)| shader.locate(at..at + c.len_utf8())));
            shaders += 1;
        }
        for place in places {
            assert!(
                place.source.text.get(place.span.clone()).is_some(),
                "{place:?}"
            );
        }
    }
    assert!(shaders > 200, "{shaders}");
}

#[test]
fn constants_that_double_are_cut_short() {
    let steps = (1..30).map(|n| format!("const s{n} = `${{s{0}}}${{s{0}}}`;\n", n - 1));
    let text = format!(
        "const s0 = '{}';\n{}// wgsl",
        "x".repeat(99),
        steps.collect::<String>()
    );
    let skipped = find("a.js", &text).skipped;
    assert!(skipped[0].reason.contains("more than 32 MB"), "{skipped:?}");
}
