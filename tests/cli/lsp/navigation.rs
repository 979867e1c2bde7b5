//! Hovers and definitions.

use serde_json::Value;

use super::editor::Editor;
use crate::sandbox::Sandbox;

const SCENE: &str = "\
struct Light { reach: f32, colour: vec3f }
alias Lights = array<Light, 2>;
const UP = vec3f(0, 1, 0) * 2;
@group(0) @binding(1) var<storage> lights: Lights;
fn dim(light: Light, by: f32) -> vec3f { return light.colour * by; }
@fragment fn paint(@location(0) x: f32) -> @location(0) vec4f {
    let sum = dim(lights[0], x) + UP;
    var count = 2u << 3;
    return vec4f(sum, f32(count));
}";

/// The line and the column of the `^` in `marked`, which is otherwise a part of `text`.
fn place(text: &str, marked: &str) -> (usize, usize) {
    let offset = text.find(&marked.replace('^', "")).unwrap() + marked.find('^').unwrap();
    let before = &text[..offset];
    (
        before.matches('\n').count(),
        before.rsplit('\n').next().unwrap().len(),
    )
}

impl Editor {
    fn hover_text(&mut self, name: &str, text: &str, marked: &str) -> String {
        let (line, column) = place(text, marked);
        let hover = self.hover(name, line, column);
        hover["contents"]["value"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    /// The file, line and column that the name at `marked` leads to.
    fn definition(
        &mut self,
        name: &str,
        text: &str,
        marked: &str,
    ) -> Option<(String, (usize, usize))> {
        let (line, column) = place(text, marked);
        let found = self.ask("textDocument/definition", name, line, column);
        let file = found["uri"].as_str()?.rsplit('/').next()?.to_owned();
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        let start = &found["range"]["start"];
        Some((file, (number(&start["line"]), number(&start["character"]))))
    }
}

#[test]
fn a_hover_gives_the_type_the_value_and_the_layout() {
    let mut editor = Editor::start(Sandbox::new(&[]));
    editor.open("a.wgsl", SCENE);
    let light = "\
struct Light {  // size 32, align 16
    reach: f32,  // offset 0, size 4
    // 12 bytes of padding
    colour: vec3<f32>,  // offset 16, size 12
    // 4 bytes of padding
}";
    let lights = "array<Light, 2>  // size 64, align 16, stride 32";
    let buffer = "@group(0) @binding(1) var<storage, read> lights: array<Light, 2>";
    for (marked, code) in [
        ("struct ^Light", light),
        ("light: ^Light", light),
        ("lights: ^Lights", &format!("{lights}\n\n{light}")),
        ("dim(^lights", &format!("{buffer}\n\n{light}")),
        ("^colour: vec3f", "colour: vec3<f32>  // offset 16, size 12"),
        ("light.^colour", "light.colour: vec3<f32>"),
        ("-> ^vec3f", "vec3<f32>  // size 12, align 16"),
        ("+ ^UP", "const UP: vec3<f32> = vec3(0.0, 2.0, 0.0)"),
        ("= ^dim(", "fn dim(light: Light, by: f32) -> vec3<f32>"),
        ("let ^sum", "let sum: vec3<f32>"),
        ("2u ^<<", "2u << 3: u32 = 16"),
        ("f32(^count", "var count: u32"),
    ] {
        let text = editor.hover_text("a.wgsl", SCENE, marked);
        assert!(
            text.starts_with(&format!("```wgsl\n{code}\n```")),
            "{marked}: {text}"
        );
    }
    assert!(
        editor
            .hover_text("a.wgsl", SCENE, "let ^sum")
            .contains("**not uniform**")
    );

    // Half-typed text has types still, but nothing in it is called uniform.
    editor.change("a.wgsl", &SCENE.replace("2u << 3", "2u << "));
    let text = editor.hover_text("a.wgsl", SCENE, "dim(^lights");
    assert!(
        text.contains("var<storage") && !text.contains("uniform"),
        "{text}"
    );
    editor.quit();
}

#[test]
fn a_hover_judges_values_and_not_the_code_around_them() {
    let text = "var<private> p: vec2f;\n@fragment fn f(@location(0) x: f32) { p.x = x; if x > 0 { _ = 2u; } }";
    let mut editor = Editor::start(Sandbox::new(&[]));
    editor.open("a.wgsl", text);
    assert!(
        editor
            .hover_text("a.wgsl", text, "^2u")
            .contains("is **uniform**")
    );
    assert_eq!(
        editor.hover_text("a.wgsl", text, "^p.x"),
        "```wgsl\nvar<private> p: vec2<f32>\n```"
    );
    editor.quit();
}

#[test]
fn code_that_a_flag_turns_off_has_hovers_and_definitions() {
    let text = "const A = 1u;\n#ifdef FOG\nconst B = A;\n#endif\n@if(HAZE) const C = A + 1;";
    let mut editor = Editor::start(Sandbox::new(&[]));
    editor.open("a.wgsl", text);
    assert!(
        editor
            .hover_text("a.wgsl", text, "const ^C")
            .contains("const C: u32 = 2")
    );
    assert_eq!(
        editor.definition("a.wgsl", text, "B = ^A"),
        Some(("a.wgsl".to_owned(), (0, 6)))
    );
    editor.quit();
}

#[test]
fn a_shaders_text_is_no_markup_in_a_hover() {
    let text = "fn f(x: f32) -> f32 { return x /*`<b>```*/ + 1; }";
    let mut editor = Editor::start(Sandbox::new(&[]));
    editor.open("a.wgsl", text);
    let hover = editor.hover_text("a.wgsl", text, "^+");
    let (code, prose) = hover.split_once("\n\n").unwrap();
    assert!(
        code.starts_with("````wgsl\n") && prose.contains(r"\<b\>"),
        "{hover}"
    );
    editor.quit();
}

#[test]
fn a_name_leads_to_its_declaration() {
    let mut editor = Editor::start(Sandbox::new(&[]));
    editor.open("a.wgsl", SCENE);
    for (from, to) in [
        ("array<^Light", "struct ^Light"),
        ("lights: ^Lights", "alias ^Lights"),
        ("light.^colour", "^colour: vec3f"),
        ("^light.colour", "^light: Light"),
        ("= dim^(", "fn ^dim"),
        ("+ ^UP", "const ^UP"),
        ("vec4f(^sum", "let ^sum"),
    ] {
        let expected = ("a.wgsl".to_owned(), place(SCENE, to));
        assert_eq!(
            editor.definition("a.wgsl", SCENE, from),
            Some(expected),
            "{from}"
        );
    }
    assert_eq!(editor.definition("a.wgsl", SCENE, "return ^vec4f"), None);
    editor.quit();
}

#[test]
fn a_definition_follows_imports_and_includes() {
    let fog = "\nfn density() -> f32 { return 1; }\nfn idle() {}";
    let oil = "#define_import_path sky::fog\nfn density() -> f32 { return 1; }";
    let mut editor = Editor::start(Sandbox::project(
        "",
        &[("fog.wesl", fog), ("oil.wgsl", oil)],
    ));
    let wesl = "import package::fog::{density as thick, idle};\n\
                fn main() { _ = thick() + package::fog::density(); }";
    let include = "#include \"fog.wesl\"\nfn main() { _ = density(); }";
    let import = "#import sky::fog::density\nfn main() { _ = density(); }";
    let string = "const a = /* wgsl */ `\n\nfn f() {}\nfn g() { f(); }`;";
    for (name, text, from, file, to) in [
        ("a.wesl", wesl, "= ^thick", "fog.wesl", (1, 3)),
        ("a.wesl", wesl, "fog::^density()", "fog.wesl", (1, 3)),
        ("a.wesl", wesl, "{^density as", "fog.wesl", (1, 3)),
        ("a.wesl", wesl, "^idle}", "fog.wesl", (2, 3)),
        ("a.wesl", wesl, "import package::^fog", "fog.wesl", (0, 0)),
        ("b.wgsl", include, "= ^density", "fog.wesl", (1, 3)),
        ("c.wgsl", import, "= ^density", "oil.wgsl", (1, 3)),
        ("c.wgsl", import, "fog::^density", "oil.wgsl", (1, 3)),
        ("d.js", string, "{ ^f()", "d.js", (2, 3)),
    ] {
        editor.open(name, text);
        assert_eq!(
            editor.definition(name, text, from),
            Some((file.to_owned(), to)),
            "{name}: {from}"
        );
    }
    editor.quit();
}

#[test]
fn a_rule_file_has_the_pages_of_its_relations() {
    let text = "/// Mine alone.\n.decl mine(e: Expr)\nmine(name) :- builtin_call(name, _).";
    let mut editor = Editor::start(Sandbox::new(&[]));
    editor.open("a.dl", text);
    let page = editor.sandbox.run("rules builtin_call").stdout;
    assert_eq!(
        editor.hover_text("a.dl", text, "builtin_^call"),
        page.trim_end()
    );
    assert!(
        editor
            .hover_text("a.dl", text, "^mine(name)")
            .contains("Mine alone.")
    );
    assert!(
        editor
            .hover_text("a.dl", text, "^Expr")
            .starts_with("# Expr <: Node")
    );
    assert_eq!(editor.hover_text("a.dl", text, "call(^name"), "");
    assert_eq!(
        editor.definition("a.dl", text, "^mine(name)"),
        Some(("a.dl".to_owned(), (1, 6)))
    );

    editor.change("a.dl", &format!("{text} half("));
    assert_eq!(
        editor.hover_text("a.dl", text, "builtin_^call"),
        page.trim_end()
    );
    editor.quit();
}
