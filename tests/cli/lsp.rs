//! The language server, driven as an editor would.

use std::io::{BufReader, ErrorKind, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, Response};
use lsp_types::Url;
use serde_json::{Value, json};

use crate::sandbox::{BARRIER, NO_POW, POW, Sandbox};

/// Only a server that has hung takes this long.
const HUNG: Duration = Duration::from_secs(30);

struct Editor {
    sandbox: Sandbox,
    server: Child,
    messages: Receiver<Message>,
}

impl Editor {
    fn start(sandbox: Sandbox) -> Self {
        let mut editor = Self::launch(sandbox);
        editor.initialize(json!({}));
        editor.notify("initialized", json!({}));
        editor
    }

    fn launch(sandbox: Sandbox) -> Self {
        let mut server = sandbox.command("lsp").spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            loop {
                match Message::read(&mut output) {
                    Ok(Some(message)) => _ = sender.send(message),
                    // A response with no id, to a message that had none to be read.
                    Err(error) if error.kind() == ErrorKind::InvalidData => {}
                    Ok(None) | Err(_) => return,
                }
            }
        });
        Self {
            sandbox,
            server,
            messages,
        }
    }

    fn initialize(&mut self, capabilities: Value) {
        let answer = self.request("initialize", json!({ "capabilities": capabilities }));
        assert_eq!(
            answer.result.unwrap()["capabilities"]["hoverProvider"],
            true
        );
    }

    fn send_bytes(&mut self, bytes: &[u8]) {
        self.server
            .stdin
            .as_mut()
            .unwrap()
            .write_all(bytes)
            .unwrap();
    }

    fn uri(&self, name: &str) -> Url {
        Url::from_file_path(self.sandbox.path(name)).unwrap()
    }

    fn send(&mut self, message: impl Into<Message>) {
        message
            .into()
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params));
    }

    fn request(&mut self, method: &str, params: Value) -> Response {
        self.send(Request::new(1.into(), method.to_owned(), params));
        self.response()
    }

    fn response(&self) -> Response {
        loop {
            if let Message::Response(response) = self.messages.recv_timeout(HUNG).unwrap() {
                return response;
            }
        }
    }

    fn open(&mut self, name: &str, text: &str) {
        let document =
            json!({ "uri": self.uri(name), "languageId": "", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn change(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "version": 2 });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    fn hover(&mut self, name: &str, line: usize, character: usize) -> Value {
        let position = json!({ "line": line, "character": character });
        let params = json!({ "textDocument": { "uri": self.uri(name) }, "position": position });
        self.request("textDocument/hover", params)
            .result
            .unwrap_or_default()
    }

    /// The next findings that are published for `name`.
    fn findings(&self, name: &str) -> Vec<Value> {
        loop {
            if let Message::Notification(news) = self.messages.recv_timeout(HUNG).unwrap()
                && news.params["uri"] == self.uri(name).as_str()
            {
                return news.params["diagnostics"].as_array().unwrap().clone();
            }
        }
    }

    /// Waits until the findings of `name` are those of the `expected` rules.
    fn await_rules(&self, name: &str, expected: &[&str]) {
        while !self
            .findings(name)
            .iter()
            .map(|found| &found["code"])
            .eq(expected)
        {}
    }

    fn quit(mut self) {
        assert!(self.request("shutdown", Value::Null).error.is_none());
        self.notify("exit", Value::Null);
        let output = self.server.wait_with_output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert_eq!(output.status.code(), Some(0));
    }
}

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

fn framed(body: impl AsRef<[u8]>) -> Vec<u8> {
    let header = format!("Content-Length: {}\r\n\r\n", body.as_ref().len());
    [header.as_bytes(), body.as_ref()].concat()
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
