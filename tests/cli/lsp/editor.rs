//! A client of the language server.

use std::io::{BufReader, ErrorKind, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, Response};
use lsp_types::Url;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Only a server that has hung takes this long.
const HUNG: Duration = Duration::from_secs(30);

pub struct Editor {
    pub sandbox: Sandbox,
    pub server: Child,
    messages: Receiver<Message>,
}

impl Editor {
    pub fn start(sandbox: Sandbox) -> Self {
        let mut editor = Self::launch(sandbox);
        editor.initialize(json!({}));
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn launch(sandbox: Sandbox) -> Self {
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

    pub fn initialize(&mut self, capabilities: Value) {
        let answer = self.request("initialize", json!({ "capabilities": capabilities }));
        assert_eq!(
            answer.result.unwrap()["capabilities"]["hoverProvider"],
            true
        );
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server
            .stdin
            .as_mut()
            .unwrap()
            .write_all(bytes)
            .unwrap();
    }

    pub fn uri(&self, name: &str) -> Url {
        Url::from_file_path(self.sandbox.path(name)).unwrap()
    }

    pub fn send(&mut self, message: impl Into<Message>) {
        message
            .into()
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params));
    }

    pub fn request(&mut self, method: &str, params: Value) -> Response {
        self.send(Request::new(1.into(), method.to_owned(), params));
        self.response()
    }

    pub fn response(&self) -> Response {
        loop {
            if let Message::Response(response) = self.messages.recv_timeout(HUNG).unwrap() {
                return response;
            }
        }
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let document =
            json!({ "uri": self.uri(name), "languageId": "", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "version": 2 });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    pub fn hover(&mut self, name: &str, line: usize, character: usize) -> Value {
        self.ask("textDocument/hover", name, line, character)
    }

    /// The answer to a request about a position.
    pub fn ask(&mut self, method: &str, name: &str, line: usize, character: usize) -> Value {
        let position = json!({ "line": line, "character": character });
        let params = json!({ "textDocument": { "uri": self.uri(name) }, "position": position });
        self.request(method, params).result.unwrap_or_default()
    }

    /// The next findings that are published for `name`.
    pub fn findings(&self, name: &str) -> Vec<Value> {
        loop {
            if let Message::Notification(news) = self.messages.recv_timeout(HUNG).unwrap()
                && news.params["uri"] == self.uri(name).as_str()
            {
                return news.params["diagnostics"].as_array().unwrap().clone();
            }
        }
    }

    /// Waits until the findings of `name` are those of the `expected` rules.
    pub fn await_rules(&self, name: &str, expected: &[&str]) {
        while !self
            .findings(name)
            .iter()
            .map(|found| &found["code"])
            .eq(expected)
        {}
    }

    pub fn quit(mut self) {
        assert!(self.request("shutdown", Value::Null).error.is_none());
        self.notify("exit", Value::Null);
        let output = self.server.wait_with_output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert_eq!(output.status.code(), Some(0));
    }
}

pub fn framed(body: impl AsRef<[u8]>) -> Vec<u8> {
    let header = format!("Content-Length: {}\r\n\r\n", body.as_ref().len());
    [header.as_bytes(), body.as_ref()].concat()
}
