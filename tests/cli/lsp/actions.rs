//! Quick fixes, allowing a finding, and fixing all.

use serde_json::{Value, json};

use super::editor::Editor;
use crate::sandbox::Sandbox;

/// A lint with a safe fix, an unsafe one, and one that breaks the shader.
const RULES: &str = r#"
@[lint(severity = "warning", message = "slow")]
.decl square(at: Node, x: Node)
square(at, x) :- builtin_call(at, "pow"), argument(at, 0, x).

@[fix("multiply", for = square)] @[replace(at, "{x} * {x}")]
.decl multiply(at: Node, x: Node)
@[unsafe_fix("drop it", for = square)] @[replace(at, "{x}")]
.decl drop(at: Node, x: Node)
@[fix("break it", for = square)] @[replace(at, "nothing({x})")]
.decl spoil(at: Node, x: Node)
multiply(at, x), drop(at, x), spoil(at, x) :- square(at, x).
"#;

const SHADER: &str = "\
@fragment fn paint(@location(0) x: f32) -> @location(0) f32 {
\tlet é = pow(x + 1, 2);
\treturn pow(é, 2);
}
";

fn editor_with(name: &str, text: &str) -> Editor {
    let files = [
        ("shadelog.toml", "rules = [\"square.dl\"]"),
        ("square.dl", RULES),
    ];
    let mut editor = Editor::start(Sandbox::new(&files));
    editor.open(name, text);
    editor
}

impl Editor {
    /// The title of each action that is offered for `line`, and what it makes of `text`.
    fn actions(
        &mut self,
        name: &str,
        text: &str,
        line: usize,
        context: Value,
    ) -> Vec<(String, String)> {
        let at = |character| json!({ "line": line, "character": character });
        let (uri, range) = (self.uri(name), json!({ "start": at(0), "end": at(999) }));
        let mut params =
            json!({ "textDocument": { "uri": uri }, "range": range, "context": context });
        params["context"]["diagnostics"] = json!([]);
        let actions = self
            .request("textDocument/codeAction", params)
            .result
            .unwrap();
        let outcome = |action: &Value| {
            let edits = action["edit"]["changes"][uri.as_str()].as_array().unwrap();
            (
                action["title"].as_str().unwrap().to_owned(),
                edited(text, edits),
            )
        };
        actions.as_array().unwrap().iter().map(outcome).collect()
    }
}

fn edited(text: &str, edits: &[Value]) -> String {
    let offset = |position: &Value| {
        let [line, column] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let before = text.split_inclusive('\n').take(line);
        before.flat_map(str::encode_utf16).count() + column
    };
    let mut units = Vec::from_iter(text.encode_utf16());
    for edit in edits.iter().rev() {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}

fn quick_fixes() -> Value {
    json!({ "only": ["quickfix"] })
}

#[test]
fn each_fix_that_passes_its_check_is_offered_and_so_is_allowing() {
    for line_break in ["\n", "\r\n"] {
        let text = SHADER.replace('\n', line_break);
        let mut editor = editor_with("a.wgsl", &text);
        let allowed = text.replace(
            "\tlet",
            &format!("\t// shadelog: allow(square){line_break}\tlet"),
        );
        let expected = [
            (
                "Multiply",
                text.replace("pow(x + 1, 2)", "(x + 1) * (x + 1)"),
            ),
            ("Drop it (unsafe)", text.replace("pow(x + 1, 2)", "x + 1")),
            ("Allow `square` here", allowed.clone()),
        ];
        let expected = expected.map(|(title, text)| (title.to_owned(), text));
        assert_eq!(editor.actions("a.wgsl", &text, 1, quick_fixes()), expected);
        assert_eq!(editor.actions("a.wgsl", &text, 0, quick_fixes()), []);
        editor.change("a.wgsl", &allowed);
        assert_eq!(editor.actions("a.wgsl", &allowed, 2, quick_fixes()), []);
        editor.quit();
    }
}

#[test]
fn fix_all_makes_the_safe_fixes() {
    let mut editor = editor_with("a.wgsl", SHADER);
    let fixed = SHADER
        .replace("pow(x + 1, 2)", "(x + 1) * (x + 1)")
        .replace("pow(é, 2)", "é * é");
    let expected = [("Apply all safe fixes".to_owned(), fixed.clone())];
    for context in [
        json!({ "only": ["source.fixAll"] }),
        json!({ "only": ["source"] }),
        json!({}),
    ] {
        assert_eq!(editor.actions("a.wgsl", SHADER, 0, context), expected);
    }
    for context in [json!({ "only": ["refactor"] }), json!({ "triggerKind": 2 })] {
        assert_eq!(editor.actions("a.wgsl", SHADER, 0, context), []);
    }
    editor.change("a.wgsl", &fixed);
    assert_eq!(editor.actions("a.wgsl", &fixed, 0, json!({})), []);
    editor.quit();
}

#[test]
fn a_finding_is_allowed_only_where_a_comment_does_it() {
    let offered = |name, text: &str, line| {
        let mut editor = editor_with(name, text);
        let actions = editor.actions(name, text, line, quick_fixes());
        editor.quit();
        Vec::from_iter(actions.into_iter().map(|(title, _)| title))
    };
    let fixes = ["Multiply", "Drop it (unsafe)"];
    let all = ["Multiply", "Drop it (unsafe)", "Allow `square` here"];
    assert_eq!(offered("a.js", &format!("const a = `{SHADER}`;"), 1), all);
    assert_eq!(
        offered(
            "a.js",
            &format!("const a = `{}`;", SHADER.replacen('\n', " ", 1)),
            0
        ),
        fixes
    );
    assert_eq!(
        offered("a.wgsl", &SHADER.replace("{\n", "{ /*\n*/"), 1),
        fixes
    );
    assert_eq!(
        offered("a.wgsl", "const a: u32 = true;", 0)
            .iter()
            .find(|it| it.starts_with("Allow")),
        None
    );
}
