//! The language server, driven as an editor would.

mod actions;
mod editor;
mod navigation;

use serde_json::{Value, json};

use self::editor::{Editor, framed};
use crate::across::{MOVED, in_group};
use crate::sandbox::{BARRIER, NO_POW, POW, Sandbox};

#[test]
fn findings_follow_unsaved_text() {
    let mut editor = Editor::start(Sandbox::new(&[]));
    editor.open(
        "new file.wgsl",
        &BARRIER.replace("workgroupB", "/*😀*/workgroupB"),
    );
    let found = editor.findings("new file.wgsl").remove(0);
    assert_eq!(
        (&found["code"], &found["severity"]),
        (&json!("barrier_uniformity"), &json!(1))
    );
    assert_eq!(
        found["range"]["start"],
        json!({ "line": 3, "character": 14 })
    );
    let cause = found["relatedInformation"]
        .as_array()
        .unwrap()
        .last()
        .unwrap();
    assert_eq!(cause["location"]["range"]["start"]["line"], 1);

    editor.change("new file.wgsl", &BARRIER.replace("lane == 0u", "true"));
    editor.await_rules("new file.wgsl", &[]);
    editor.change("new file.wgsl", BARRIER);
    editor.await_rules("new file.wgsl", &["barrier_uniformity"]);
    let document = json!({ "textDocument": { "uri": editor.uri("new file.wgsl") } });
    editor.notify("textDocument/didClose", document);
    editor.await_rules("new file.wgsl", &[]);
    editor.quit();
}

#[test]
fn a_hover_says_whether_an_expression_is_uniform() {
    let mut editor = Editor::start(Sandbox::new(&[]));
    editor.open("a.wgsl", BARRIER);
    let varying = editor.hover("a.wgsl", 2, 12);
    assert_eq!(
        varying["range"]["end"],
        json!({ "line": 2, "character": 17 })
    );
    let text = varying["contents"]["value"].as_str().unwrap();
    assert!(
        text.contains("**not uniform**") && text.contains("(line 2)"),
        "{text}"
    );
    let constant = editor.hover("a.wgsl", 2, 15);
    assert!(
        constant["contents"]["value"]
            .as_str()
            .unwrap()
            .contains("`0u` is **uniform**")
    );
    assert_eq!(editor.hover("a.wgsl", 2, 0), Value::Null);
    assert_eq!(editor.hover("a.wgsl", 99, 99), Value::Null);
    editor.quit();
}

#[test]
fn rules_and_configuration_are_reloaded() {
    let mut editor = Editor::start(Sandbox::new(&[("lints/no_pow.dl", NO_POW)]));
    editor.open("a.wgsl", POW);
    editor.await_rules("a.wgsl", &[]);
    editor.sandbox.write("shadelog.toml", "rules = [\"lints\"]");
    editor.await_rules("a.wgsl", &["no_pow"]);
    editor
        .sandbox
        .write("lints/no_pow.dl", NO_POW.replace("no_pow", "slow"));
    editor.await_rules("a.wgsl", &["slow"]);
    editor.sandbox.write("lints/new.dl", "half(");
    editor.await_rules("a.wgsl", &["invalid_input"]);
    std::fs::remove_file(editor.sandbox.path("lints/new.dl")).unwrap();
    editor.await_rules("a.wgsl", &["slow"]);
    editor.quit();
}

#[test]
fn an_unsaved_module_is_what_others_import() {
    let main = "import package::fog::density;\nfn main() { _ = density(); }";
    let fog = "fn density() -> f32 { return exp(1.0); }";
    let mut editor = Editor::start(Sandbox::project("", &[("fog.wesl", fog)]));
    editor.open("main.wesl", main);
    editor.await_rules("main.wesl", &["leads_to_exp"]);
    editor.open("fog.wesl", &fog.replace("exp", "sin"));
    editor.await_rules("main.wesl", &[]);
    editor.quit();
}

#[test]
fn half_typed_text_and_bad_messages_are_survived() {
    let mut editor = Editor::start(Sandbox::new(&[]));
    editor.open("a.wgsl", "");
    for end in 0..BARRIER.len() {
        editor.change("a.wgsl", &BARRIER[..end]);
        editor.hover("a.wgsl", 2, 8);
    }
    editor.notify("textDocument/didChange", json!({ "nonsense": 1 }));
    assert_eq!(
        editor
            .request("textDocument/hover", json!(7))
            .error
            .unwrap()
            .code,
        -32602
    );
    assert_eq!(
        editor.request("no/such", json!({})).error.unwrap().code,
        -32601
    );
    editor.change("a.wgsl", BARRIER);
    editor.await_rules("a.wgsl", &["barrier_uniformity"]);
    editor.quit();
}

#[test]
fn the_server_ends_with_its_editor() {
    let editor = Editor::start(Sandbox::new(&[]));
    assert_eq!(
        editor.server.wait_with_output().unwrap().status.code(),
        Some(1)
    );
}

#[test]
fn a_malformed_message_costs_only_itself() {
    let mut editor = Editor::start(Sandbox::new(&[]));
    let garbage = [
        framed("{not json"),
        framed("[1, 2]"),
        framed(b"\xff\xfe"),
        framed(""),
        framed("[".repeat(100_000)),
        b"no header\r\n\r\n".to_vec(),
        b"Content-Length: many\r\n\r\n{}".to_vec(),
    ];
    for bytes in garbage {
        editor.send_bytes(&bytes);
        assert!(editor.request("no/such", json!({})).error.is_some());
    }
    editor.open("a.wgsl", BARRIER);
    editor.await_rules("a.wgsl", &["barrier_uniformity"]);
    editor.quit();
}

#[test]
fn a_lone_surrogate_keeps_its_column() {
    let mut editor = Editor::start(Sandbox::new(&[]));
    let text = BARRIER.replace("workgroupB", "/*HALVES*/workgroupB");
    let document =
        json!({ "uri": editor.uri("a.wgsl"), "languageId": "", "version": 1, "text": text });
    let message =
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } });
    let halves = r"\udc00\ud83d\ud83d\ude00\\ud800";
    editor.send_bytes(&framed(message.to_string().replace("HALVES", halves)));
    let found = editor.findings("a.wgsl").remove(0);
    assert_eq!(found["range"]["start"]["character"], 8 + 4 + 4 + 6);
    editor.quit();
}

#[test]
fn messages_that_come_too_early_are_survived() {
    let mut editor = Editor::launch(Sandbox::new(&[]));
    editor.open("dropped.wgsl", BARRIER);
    let refusal = editor.request("textDocument/hover", json!({})).error;
    assert_eq!(refusal.unwrap().code, -32002);
    editor.initialize(json!({}));
    // Before `initialized`.
    editor.open("a.wgsl", BARRIER);
    editor.await_rules("a.wgsl", &["barrier_uniformity"]);
    assert_eq!(editor.hover("dropped.wgsl", 2, 12), Value::Null);
    editor.quit();
}

#[test]
fn a_client_that_takes_no_markdown_gets_none() {
    let mut editor = Editor::launch(Sandbox::new(&[]));
    editor.initialize(json!({ "textDocument": { "hover": { "contentFormat": ["plaintext"] } } }));
    editor.open("a.wgsl", BARRIER);
    let contents = editor.hover("a.wgsl", 2, 12)["contents"].take();
    let text = contents["value"].as_str().unwrap();
    assert_eq!(contents["kind"], "plaintext");
    assert!(
        text.contains("is not uniform:") && !text.contains("**"),
        "{text}"
    );
    editor.quit();
}

#[test]
fn the_configured_baseline_holds_in_the_editor() {
    let sandbox = Sandbox::project("baseline = \"known.json\"", &[("a.wgsl", BARRIER)]);
    sandbox.run("analyze . --write-baseline known.json");
    let mut editor = Editor::start(sandbox);
    editor.open("a.wgsl", &format!("{POW}{BARRIER}"));
    editor.await_rules("a.wgsl", &["unused_function", "no_pow"]);
    editor.quit();
}

#[test]
fn a_string_of_a_program_has_findings_and_hovers() {
    let mut editor = Editor::start(Sandbox::new(&[]));
    let program = format!("const a = /* wgsl */ `fn f() {{}}`;\nconst b = `\n{BARRIER}`;");
    editor.open("app.js", &program);
    let found = editor.findings("app.js").remove(0);
    let start = json!({ "line": 5, "character": 8 });
    assert_eq!(found["range"]["start"], start);
    let hover = editor.hover("app.js", 4, 8).to_string();
    assert!(hover.contains("not uniform"), "{hover}");
    editor.quit();
}

#[test]
fn a_change_may_replace_a_range() {
    let mut editor = Editor::start(Sandbox::new(&[]));
    editor.open(
        "a.wgsl",
        &BARRIER.replace("if ", "/*😀*/if ").replace('\n', "\r\n"),
    );
    editor.await_rules("a.wgsl", &["barrier_uniformity"]);
    let at = |line, character| json!({ "line": line, "character": character });
    let change =
        |start, end, text| json!({ "range": { "start": start, "end": end }, "text": text });
    let changes = [
        change(at(0, 0), at(0, 0), "const N = 1u;\r\n"),
        change(at(3, 13), at(3, 17), "N"),
        change(at(99, 0), at(99, 0), "fn idle() {}"),
    ];
    let document = json!({ "uri": editor.uri("a.wgsl"), "version": 2 });
    editor.notify(
        "textDocument/didChange",
        json!({ "textDocument": document, "contentChanges": changes }),
    );
    let found = editor.findings("a.wgsl");
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| &it["code"])),
        ["unused_function"]
    );
    editor.quit();
}

#[test]
fn a_request_that_is_cancelled_while_it_waits_is_not_worked_on() {
    let mut editor = Editor::start(Sandbox::new(&[]));
    editor.open("a.wgsl", BARRIER);
    let position = json!({ "line": 2, "character": 12 });
    let params = json!({ "textDocument": { "uri": editor.uri("a.wgsl") }, "position": position });
    let hover = |id| json!({ "id": id, "method": "textDocument/hover", "params": params });
    let cancel = json!({ "method": "$/cancelRequest", "params": { "id": "late" } });
    // The last request waits behind the others. Should the server be done with all before it has
    // read the cancellation, an answer is right too, and more are sent.
    let is_cancelled = [4, 16, 64, 256].into_iter().any(|count| {
        let messages = (0..count)
            .map(|id| hover(json!(id)))
            .chain([hover(json!("late")), cancel.clone()]);
        editor.send_bytes(&Vec::from_iter(
            messages.flat_map(|it| framed(it.to_string())),
        ));
        assert!((0..count).all(|_| editor.response().result.is_some()));
        editor.response().error.is_some_and(|it| it.code == -32800)
    });
    assert!(is_cancelled);
    editor.quit();
}

#[test]
fn unused_code_is_dimmed() {
    let mut editor = Editor::start(Sandbox::new(&[]));
    editor.open("a.wgsl", &format!("fn idle() {{}}\n{BARRIER}"));
    let found = editor.findings("a.wgsl");
    assert_eq!(
        (&found[0]["code"], &found[0]["tags"]),
        (&json!("unused_function"), &json!([1]))
    );
    assert_eq!(found[1]["tags"], Value::Null);
    editor.quit();
}

#[test]
fn a_lint_of_the_project_follows_open_and_saved_shaders() {
    let configuration = "rules = [\"moved.dl\"]\nlints.unused_binding = \"off\"";
    let files = [
        ("shadelog.toml", configuration),
        ("moved.dl", MOVED),
        ("b.wgsl", &in_group(1)),
    ];
    let mut editor = Editor::start(Sandbox::new(&files));
    editor.open("a.wgsl", &in_group(0));
    editor.await_rules("a.wgsl", &["moved"]);
    editor.open("b.wgsl", &in_group(0));
    editor.await_rules("a.wgsl", &[]);
    let document = json!({ "textDocument": { "uri": editor.uri("b.wgsl") } });
    editor.notify("textDocument/didClose", document);
    editor.await_rules("a.wgsl", &["moved"]);
    editor.change("a.wgsl", &in_group(1));
    editor.await_rules("a.wgsl", &[]);
    editor.sandbox.write("c.wgsl", in_group(2));
    editor.await_rules("a.wgsl", &["moved"]);
    editor.quit();
}

#[test]
fn a_rule_file_has_the_errors_of_the_checker() {
    // The first is configured, and the second is not.
    for name in ["lints/new.dl", "drafts/new.dl"] {
        let helper = ".decl helper(f: Function) helper(f) :- function(f, _).";
        let files = [
            ("lints/new.dl", ""),
            ("lints/helper.dl", helper),
            ("drafts/helper.dl", helper),
        ];
        let mut editor = Editor::start(Sandbox::project("", &files));
        editor.open(name, ".decl mine(f: Function)\nmine(f) :- helpr(f).");
        let found = editor.findings(name).remove(0);
        assert!(
            found["message"]
                .as_str()
                .unwrap()
                .contains("did you mean `helper`?"),
            "{found}"
        );
        assert_eq!(
            found["range"]["start"],
            json!({ "line": 1, "character": 11 })
        );
        editor.change(
            name,
            ".decl mine(f: Function)\nmine(f) :- helper(f), function(f, typo).",
        );
        editor.await_rules(name, &["suspicious_rule"]);
        editor.change(name, ".decl mine(f: Function)\nmine(f) :- helper(f).");
        editor.await_rules(name, &[]);
        editor.quit();
    }
}
