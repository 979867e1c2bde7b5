//! Messages on the standard streams. A malformed one costs only itself.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;
use serde_json::{Value, json};

/// A message, or else the response that refuses it.
pub type Incoming = Result<Message, Value>;

/// What the editor sends, until it goes away.
pub fn listen() -> io::Result<Receiver<Incoming>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(body) = next_body(&mut input)
            && sender.send(parse(&body)).is_ok()
        {}
    })?;
    Ok(receiver)
}

/// Sends `response`.
pub fn respond(response: Response) {
    _ = Message::from(response).write(&mut io::stdout().lock());
}

/// Sends a notification. Unlike a [`Message`], `params` need not be made a tree first.
pub fn notify(method: &str, params: impl Serialize) {
    let params = serde_json::to_string(&params).expect("its keys are strings");
    send(&format!(
        r#"{{"jsonrpc":"2.0","method":"{method}","params":{params}}}"#
    ));
}

/// Sends `json`. That fails only once the editor has gone, which the listener reports.
pub fn send(json: &str) {
    let mut out = io::stdout().lock();
    _ = write!(out, "Content-Length: {}\r\n\r\n{json}", json.len()).and_then(|()| out.flush());
}

/// The content of the next message. Whatever comes before its length is passed over.
fn next_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let (mut line, mut length) = (Vec::new(), None::<u64>);
    loop {
        line.clear();
        input.read_until(b'\n', &mut line).ok().filter(|&n| n > 0)?;
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, value)) = header.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        } else if let Some(length) = length.filter(|_| header.trim().is_empty()) {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body).ok()?;
            return Some(body);
        }
    }
}

fn parse(body: &[u8]) -> Incoming {
    let refusal = |id: &Value, code: ErrorCode, why: String| json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": why } });
    let mended = |_| {
        let mut text = String::from_utf8_lossy(body).into_owned();
        replace_lone_surrogates(&mut text);
        serde_json::from_str(&text)
    };
    let mut value: Value = (serde_json::from_slice(body).or_else(mended))
        .map_err(|error| refusal(&Value::Null, ErrorCode::ParseError, error.to_string()))?;
    // To tell what kind of message it is, serde would copy them.
    let params = value.get_mut("params").map(Value::take).unwrap_or_default();
    let id = value["id"].clone();
    match serde_json::from_value(value) {
        Ok(Message::Request(request)) => Ok(Request { params, ..request }.into()),
        Ok(Message::Notification(news)) => Ok(Notification { params, ..news }.into()),
        Ok(response) => Ok(response),
        Err(_) => {
            let why = "this is no request, notification or response".to_owned();
            Err(refusal(&id, ErrorCode::InvalidRequest, why))
        }
    }
}

/// An editor's text may hold half of a UTF-16 pair, which no Rust string can. U+FFFD takes its
/// place, and its one column.
fn replace_lone_surrogates(json: &mut String) {
    const ESCAPE: usize = r"\ud800".len();
    let unit = |json: &str, at: usize| {
        let digits = json.get(at..at + ESCAPE)?.strip_prefix(r"\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut at = 0;
    while let Some(offset) = json.bytes().skip(at).position(|byte| byte == b'\\') {
        at += offset;
        at += match (unit(json, at), unit(json, at + ESCAPE)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 2 * ESCAPE,
            (Some(0xd800..0xe000), _) => {
                json.replace_range(at..at + ESCAPE, r"\ufffd");
                ESCAPE
            }
            // The next character is escaped, even if it is a backslash.
            _ => 2,
        };
    }
}
