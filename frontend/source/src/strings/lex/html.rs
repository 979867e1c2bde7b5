//! The `<script>` elements of HTML, Vue and Svelte, by a tokenizer that follows the HTML standard.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use super::javascript;
use crate::strings::tokens::{Bracket, Kind, Literal, Tokens};

struct Script {
    /// Its `type`, or else its `lang`, in lower case.
    kind: String,
    content: Range<usize>,
}

pub(super) fn lex(tokens: &mut Tokens) {
    for Script { kind, content } in scripts(tokens.text) {
        let (start, end) = (content.start..content.start, content.end..content.end);
        let is_script = kind.ends_with("script") || kind.ends_with("babel");
        match &*kind {
            "module" => {
                tokens.push(Kind::Open(Bracket::Scope), start);
                javascript::lex(tokens, content, false);
                tokens.push(Kind::Close, end.clone());
            }
            "" | "js" | "ts" => javascript::lex(tokens, content, false),
            _ if is_script || matches!(&*kind, "jsx" | "tsx") => {
                javascript::lex(tokens, content, !kind.contains("typescript"));
            }
            // A browser runs no other type, so pages keep their shaders in those.
            _ => {
                let mut literal = Literal::new(content.clone(), true);
                literal.is_tagged = kind.contains("wgsl");
                tokens.push(Kind::Text(literal.into()), content);
            }
        }
        tokens.push(Kind::End, end);
    }
}

fn scripts(text: &str) -> Vec<Script> {
    let (mut open, mut names_kind) = (None::<Script>, false);
    let mut emitter = CallbackEmitter::new(move |event: CallbackEvent, span: Span<usize>| {
        match (event, &mut open) {
            (CallbackEvent::OpenStartTag { name }, _) => {
                let (kind, content) = Default::default();
                open = (name == b"script").then_some(Script { kind, content });
            }
            (CallbackEvent::AttributeName { name }, Some(script)) => {
                names_kind = name == b"type" || name == b"lang" && script.kind.is_empty();
            }
            (CallbackEvent::AttributeValue { value }, Some(script)) if names_kind => {
                script.kind = String::from_utf8_lossy(value).trim().to_ascii_lowercase();
            }
            (CallbackEvent::CloseStartTag { .. }, Some(script)) => script.content.start = span.end,
            (CallbackEvent::EndTag { .. }, Some(script)) => {
                script.content.end = span.start;
                return open.take();
            }
            _ => {}
        }
        None
    });
    emitter.naively_switch_states(true);
    let scripts = Tokenizer::new_with_emitter(text, emitter).flatten();
    let is_whole = |script: &Script| text.get(script.content.clone()).is_some();
    scripts.filter(is_whole).collect()
}
