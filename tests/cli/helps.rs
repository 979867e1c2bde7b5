//! The code in the helps of built-in lints compiles, for scalars, vectors and pointers.

use std::collections::BTreeSet;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use shadelog_datalog::Annotation;
use shadelog_rules::Rules;

use crate::sandbox::Sandbox;

/// The code of a help as its rule has it, a shader, and the variants of that.
///
/// A variant has words for `$0`, `$1`, …, with `|` between them. The help's code replaces what
/// stands in `«»`, and its `…` becomes `$…`, the variant's last word.
type Case = (&'static str, &'static str, &'static [&'static str]);

const BUFFER: &str = "struct Tail { n: u32, rest: array<f32> }
@group(0) @binding(0) var$0 unused: $1; @fragment fn main() { «» }";

const CASES: &[Case] = &[
    (
        "_ = {v};",
        BUFFER,
        &[
            "<uniform>|f32",
            "<uniform>|vec4f",
            "|texture_2d<f32>",
            "|sampler",
        ],
    ),
    (
        "_ = &{v};",
        BUFFER,
        &[
            "<storage>|f32",
            "<storage>|array<vec4f>",
            "<storage>|Tail",
            "<storage, read_write>|atomic<u32>",
        ],
    ),
    (
        "max({x}, {zero})",
        "enable f16; fn f(a: $0, p: ptr<function, $0>) { _ = sqrt(«a - *p»); }",
        &["f32", "f16", "vec3f", "vec2h"],
    ),
    (
        "1.0 - smoothstep({high}, {low}, …)",
        "fn f(x: $0) { _ = «smoothstep($0(1), $0(0), x)»; }",
        &["f32|x", "vec3f|x"],
    ),
    (
        "{open}{x}{close}",
        "enable f16; fn f(a: $0, p: ptr<function, $0>) { _ = «$1»; }",
        &[
            "f32|a != a",
            "f16|a == a",
            "vec3f|a != a",
            "vec2h|*p != *p",
            "f32|a + a != a + a",
        ],
    ),
    (
        "{open}{i}{close} < arrayLength({address}{array})",
        "@group(0) @binding(0) var<storage, read_write> all: array<vec2u>;
         @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
             let p = &all; if «true» { $0[$1].x = 0; }
         }",
        &[
            "all|id.x",
            "all|i32(id.x)",
            "p|id.x << 1",
            "(*p)|i32(id.x) + 1",
        ],
    ),
    (
        "{open}{e}{close}",
        "fn f(a: $0, p: ptr<function, $0>) { var v = a; let wanted: $1 = «$2»; }",
        &[
            "i32|f32|a + 1",
            "vec3i|vec3f|*p",
            "f32|vec3f|a",
            "i32|vec3f|*p",
            "vec4f|vec2f|a + a",
            "vec4f|vec2i|*p",
            "vec4f|u32|-a",
            "f32|f32|p",
            "vec2f|vec2f|&v",
            "u32|bool|a & 1",
            "f32|bool|*p",
            "f32|ptr<function, f32>|v",
            "vec2f|ptr<function, vec2f>|*p",
            "f32|vec2i|1.5",
        ],
    ),
    (
        "{name}({open}{e}{close}, …)",
        "fn f(a: $0, p: ptr<function, $0>) { let wanted: vec4f = «$1»; }",
        &["vec3f|a|1", "vec2i|*p|0, 1"],
    ),
    (
        "atomicLoad(&{e})",
        "var<workgroup> one: atomic<u32>; var<workgroup> many: array<atomic<u32>, 2>;
         fn f() -> u32 { let p = &one; return «$0»; }",
        &["one", "many[1]", "*p"],
    ),
    (
        "all({e})",
        "fn f(v: vec2<bool>, p: ptr<function, vec2<bool>>) { if «$0» {} }",
        &["v", "*p", "v & *p"],
    ),
    (
        "any({e})",
        "fn f(v: vec2<bool>, p: ptr<function, vec2<bool>>) { _ = true && «$0»; }",
        &["v", "*p", "!v"],
    ),
    (
        "{e} {op} 1",
        "fn f(p: ptr<function, $0>) { var v = *p; «$1»; }",
        &["f32|v++", "vec2i|v--", "vec2f|(*p)++", "vec2f|v.x++"],
    ),
    (
        "{x} > 0",
        "fn f(p: ptr<function, u32>, v: vec2u) { var i = 9u; var w = v; while «$0 >= 0» { $0--; } }",
        &["i", "w.x"],
    ),
    (
        "{x} - 1",
        "fn f(v: vec2u) { var i = 9u; var w = v; while $0 >= 0 { _ = «$0»; $0--; } }",
        &["i", "w.x"],
    ),
    (
        "({operand})",
        "fn f(a: $0, p: ptr<function, $0>) { _ = «a * *p» ^ a; }",
        &["u32", "vec2u"],
    ),
    (
        "fn {f}(…) -> {result}",
        "«fn f(a: $0, p: ptr<function, $0>)» { return $1; }",
        &[
            "i32|a|a: $0, p: ptr<function, $0>",
            "vec3f|*p|a: $0, p: ptr<function, $0>",
        ],
    ),
    (
        "-> {sample} {written}",
        "@$0 fn f() «-> $1» { return $1(); }",
        &["fragment|f32", "fragment|vec4u", "vertex|vec4f"],
    ),
    (
        "{outer} = …;",
        "fn f(a: $0) -> $0 { var v = a; { «let v = a + a;» } return v; }",
        &["f32|a + a", "vec2i|a + a"],
    ),
    (
        "_{v}",
        "fn f(p: ptr<function, f32>) { let «v» = $0; }",
        &["1", "vec2(*p)", "p"],
    ),
    (
        "// shadelog: assume({code})",
        "struct Size { width: u32, pitch: $0 }
         @group(0) @binding(0) var<uniform> size: Size;
         @group(0) @binding(1) var<storage, read_write> image: array<u32>;
         «»
         @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
             if id.x < size.width { image[id.y * size.$1 + id.x] = id.x; }
         }",
        &["u32|pitch", "vec2u|pitch.x"],
    ),
    ("{word}_", "const «filter» = $0;", &["1", "vec2(1)"]),
    (
        "{e}u",
        "fn f() { let n = «$0»; }",
        &["4000000000", "0xffffffff"],
    ),
    ("u32({what}i)", "const n: u32 = «$0»;", &["-1", "2 - 5"]),
    (
        "u32({signed})",
        "@compute @workgroup_size(«$0», 2u) fn f() {}",
        &["1i", "1i + 1"],
    ),
    ("enable {name};", "«requires f16;» const n = 1h;", &[""]),
    (
        "requires {name};",
        "«enable pointer_composite_access;»",
        &[""],
    ),
    (
        "requires {feature};",
        "«» fn f(t: sampler) { let own = t; }",
        &[""],
    ),
    (
        "@location(0) @blend_src({other})",
        "enable dual_source_blending;
         struct Out { @location(0) @blend_src($1) a: $0, «//» b: $0
         }
         @fragment fn f() -> Out { return Out(); }",
        &["f32|0", "vec4f|1"],
    ),
];

/// The stretches of `help` between backticks.
fn code_in(help: &str) -> impl Iterator<Item = &str> {
    help.split('`').skip(1).step_by(2)
}

/// Whether `code` is `template` with some text for each placeholder.
fn fits(template: &str, code: &str) -> bool {
    let Some((head, rest)) = template.split_once('{') else {
        return template == code;
    };
    let (_, rest) = rest.split_once('}').unwrap();
    let Some(code) = code.strip_prefix(head) else {
        return false;
    };
    (0..=code.len()).any(|at| code.get(at..).is_some_and(|tail| fits(rest, tail)))
}

#[test]
fn every_help_that_writes_code_around_a_placeholder_has_a_case() {
    let rules = Rules::built_in();
    let text = |it: Annotation<'_>| Some(it.argument("")?.text.to_owned());
    let annotations = rules.program().rules().flat_map(|rule| rule.annotations());
    let of_rules = annotations.filter(|it| it.key() == "help").filter_map(text);
    let of_lints = rules
        .lints()
        .filter_map(|lint| lint.setting("help").map(str::to_owned));
    let helps = Vec::from_iter(of_rules.chain(of_lints));
    let is_alone = |code: &str| code.rfind('{') == Some(0) && code.ends_with('}');
    let all = helps.iter().flat_map(|help| code_in(help));
    let templates = all.filter(|code| code.replace("{{", "").contains('{') && !is_alone(code));
    assert_eq!(
        BTreeSet::from_iter(templates),
        BTreeSet::from_iter(CASES.iter().map(|case| case.0))
    );
}

#[test]
fn the_code_in_each_help_gives_a_valid_shader() {
    let mut variants = Vec::new();
    for &(template, shader, all) in CASES {
        for variant in all {
            let words = Vec::from_iter(variant.split('|'));
            let fill = |text: &str| {
                let numbered = words.iter().enumerate();
                numbered.fold(text.to_owned(), |text, (n, it)| {
                    text.replace(&format!("${n}"), it)
                })
            };
            variants.push((template, fill(shader), fill(words[words.len() - 1])));
        }
    }
    let sandbox = Sandbox::new(&[]);
    let name = |folder, number: usize| format!("{folder}/{number}.wgsl");
    for (number, (_, shader, _)) in variants.iter().enumerate() {
        sandbox.write(&name("before", number), shader.replace(['«', '»'], ""));
    }
    let report = sandbox
        .run("analyze before --enable all --format json")
        .json();
    let (mut texts, mut faults) = (Vec::new(), Vec::new());
    for (number, (template, shader, rest)) in variants.iter().enumerate() {
        let found = report["diagnostics"].as_array().unwrap().iter();
        let found = found.filter(|it| it["file"] == name("before", number));
        let is_about_unused = template.starts_with("_{") || template.contains("{outer}");
        let found = found.filter(|it| (it["rule"] == "unused_variable") == is_about_unused);
        let helps = Vec::from_iter(found.filter_map(|it| it["help"].as_str()));
        let Some(code) = helps
            .iter()
            .flat_map(|it| code_in(it))
            .find(|it| fits(template, it))
        else {
            faults.push(format!("no `{template}` among {helps:?} for {shader}"));
            continue;
        };
        let (head, tail) = (shader.split('«').next(), shader.split('»').nth(1));
        let text = [head.unwrap(), &code.replace('…', rest), tail.unwrap()].concat();
        sandbox.write(&name("after", number), &text);
        texts.push(text);
    }
    // naga has too few of the language extensions.
    for text in texts.iter().filter(|text| !text.contains("requires")) {
        let module = naga::front::wgsl::parse_str(text).map_err(|it| it.to_string());
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
        let verdict = module.and_then(|it| validator.validate(&it).map_err(|it| it.to_string()));
        faults.extend(verdict.err().map(|why| format!("{why} in {text}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    let run = sandbox.run("analyze after");
    assert_eq!(run.status, 0, "{}", run.transcript());
}
