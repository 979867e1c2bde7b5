//! The protocol: what each message of the editor does to the session.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::ControlFlow;
use std::sync::mpsc::Receiver;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{
    Cancel, DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Exit,
    Notification as _, PublishDiagnostics,
};
use lsp_types::request::{
    CodeActionRequest, GotoDefinition, HoverRequest, Initialize, Request as _, Shutdown,
};
use lsp_types::{
    CodeActionKind, CodeActionOptions, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, HoverProviderCapability, InitializeResult, MarkupKind, OneOf,
    PositionEncodingKind, PublishDiagnosticsParams, ServerCapabilities, ServerInfo,
    TextDocumentSyncKind, VersionedTextDocumentIdentifier,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value};
use shadelog_driver::input::Form;
use shadelog_driver::outcome::Status;
use shadelog_driver::session::{Role, Session};
use shadelog_driver::text::LineIndex;

use super::convert::{self, Converter};
use super::requests::{Answerer, FIX_ALL};
use super::transport::{self, Incoming};

pub struct Server {
    session: Session,
    stage: Stage,
    /// What the editor takes in a hover.
    markup: MarkupKind,
    /// The open documents, by name.
    open: HashMap<String, VersionedTextDocumentIdentifier>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Uninitialized,
    Serving,
    ShutDown,
}

impl Server {
    pub fn new(session: Session) -> Self {
        Self {
            session,
            stage: Stage::Uninitialized,
            markup: MarkupKind::Markdown,
            open: HashMap::new(),
        }
    }

    /// The exit status that the protocol asks for, were the server to end now.
    pub fn status(&self) -> Status {
        match self.stage {
            Stage::ShutDown => Status::Passed,
            Stage::Uninitialized | Stage::Serving => Status::Failed,
        }
    }

    /// Acts on `first` and on all that is `incoming` meanwhile, in order, and breaks at `exit`.
    pub fn hear(
        &mut self,
        first: Option<Incoming>,
        incoming: &Receiver<Incoming>,
    ) -> ControlFlow<()> {
        let (mut waiting, mut cancelled) = (VecDeque::from_iter(first), HashSet::new());
        loop {
            for message in incoming.try_iter() {
                cancelled.extend(message.as_ref().ok().and_then(cancels));
                waiting.push_back(message);
            }
            let Some(message) = waiting.pop_front() else {
                return ControlFlow::Continue(());
            };
            match message {
                Err(refusal) => transport::send(&refusal.to_string()),
                Ok(Message::Request(request)) => {
                    let is_cancelled = cancelled.remove(&request.id);
                    transport::respond(self.answer(request, is_cancelled));
                }
                Ok(Message::Notification(news)) if news.method == Exit::METHOD => {
                    return ControlFlow::Break(());
                }
                // A notification has no answer, so one that is malformed or untimely is dropped.
                Ok(Message::Notification(news)) if self.stage == Stage::Serving => {
                    _ = self.take_note(news);
                }
                Ok(Message::Notification(_) | Message::Response(_)) => {}
            }
        }
    }

    /// Analyses one document, and says whether any was due.
    pub fn work(&mut self) -> bool {
        self.stage == Stage::Serving && self.session.step().is_some()
    }

    pub fn look_for_changes(&mut self) {
        self.session.look_for_changes();
    }

    /// Sends the findings that are news, and up to date.
    pub fn publish(&mut self) {
        if self.stage == Stage::Serving {
            let mut converter = Converter::new(&self.open);
            let changes = self.session.take_changes();
            let news = changes.iter();
            news.filter_map(|(file, found)| converter.publication(file, found))
                .for_each(publish);
        }
    }

    fn answer(&mut self, request: Request, is_cancelled: bool) -> Response {
        let Request { id, method, params } = request;
        let refuse =
            |code: ErrorCode, why: &str| Response::new_err(id.clone(), code as i32, why.into());
        match (self.stage, method.as_str()) {
            (Stage::Uninitialized, Initialize::METHOD) => {
                (self.stage, self.markup) = (Stage::Serving, markup(&params));
                Response::new_ok(id, introduction())
            }
            (Stage::Uninitialized, _) => {
                refuse(ErrorCode::ServerNotInitialized, "`initialize` comes first")
            }
            (Stage::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has shut down"),
            (_, Initialize::METHOD) => refuse(ErrorCode::InvalidRequest, "`initialize` comes once"),
            (_, Shutdown::METHOD) => {
                self.stage = Stage::ShutDown;
                Response::new_ok(id, ())
            }
            _ if is_cancelled => refuse(ErrorCode::RequestCanceled, "cancelled"),
            (_, HoverRequest::METHOD) => {
                let markup = self.markup.clone();
                respond(id, params, |at| self.answerer().hover(at, markup))
            }
            (_, GotoDefinition::METHOD) => respond(id, params, |at| self.answerer().definition(at)),
            (_, CodeActionRequest::METHOD) => {
                respond(id, params, |asked| self.answerer().code_actions(asked))
            }
            _ => refuse(
                ErrorCode::MethodNotFound,
                &format!("unknown method `{method}`"),
            ),
        }
    }

    fn answerer(&mut self) -> Answerer<'_> {
        Answerer {
            session: &mut self.session,
            converter: Converter::new(&self.open),
        }
    }

    fn take_note(&mut self, news: Notification) -> serde_json::Result<()> {
        match news.method.as_str() {
            DidOpenTextDocument::METHOD => self.did_open(from_value(news.params)?),
            DidChangeTextDocument::METHOD => self.did_change(from_value(news.params)?),
            DidCloseTextDocument::METHOD => self.did_close(from_value(news.params)?),
            _ => {}
        }
        Ok(())
    }

    fn did_open(&mut self, params: DidOpenTextDocumentParams) {
        let document = params.text_document;
        let name = convert::name(&document.uri);
        let role = match (document.language_id.as_str(), Form::of(name.as_ref())) {
            ("wgsl" | "wesl", _) => Role::Shader,
            (_, None) if name.to_ascii_lowercase().ends_with(".dl") => Role::Rules,
            // Compilers write these, not people.
            (_, Some(Form::NagaRon | Form::NagaJson | Form::SpirvText | Form::SpirvBinary))
            | (_, None) => Role::Support,
            (_, Some(_)) => Role::Shader,
        };
        self.session.open(&name, document.text, role);
        let opened = VersionedTextDocumentIdentifier::new(document.uri, document.version);
        self.open.insert(name, opened);
    }

    fn did_change(&mut self, params: DidChangeTextDocumentParams) {
        let name = convert::name(&params.text_document.uri);
        let Some(known) = self.open.get_mut(&name) else {
            return;
        };
        *known = params.text_document;
        for change in params.content_changes {
            let text = match change.range.zip(self.session.text(&name)) {
                None => change.text,
                Some((range, (old, _))) => {
                    let index = LineIndex::new(old);
                    let [start, end] =
                        [range.start, range.end].map(|it| convert::offset(&index, it));
                    [
                        &old.text[..start],
                        &change.text,
                        &old.text[end.max(start)..],
                    ]
                    .concat()
                }
            };
            self.session.edit(&name, text);
        }
    }

    fn did_close(&mut self, params: DidCloseTextDocumentParams) {
        let uri = params.text_document.uri;
        let name = convert::name(&uri);
        self.open.remove(&name);
        self.session.close(&name);
        // What is said of the file from here on may spell its URI otherwise.
        publish(PublishDiagnosticsParams::new(uri, Vec::new(), None));
    }
}

/// The response that `answer` gives to `params`, if they can be read.
fn respond<P: DeserializeOwned, R: Serialize>(
    id: RequestId,
    params: Value,
    answer: impl FnOnce(&P) -> R,
) -> Response {
    match from_value(params) {
        Ok(params) => Response::new_ok(id, answer(&params)),
        Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}

fn publish(params: PublishDiagnosticsParams) {
    transport::notify(PublishDiagnostics::METHOD, params);
}

/// The request that `message` takes back.
fn cancels(message: &Message) -> Option<RequestId> {
    match message {
        Message::Notification(news) if news.method == Cancel::METHOD => {
            from_value(news.params["id"].clone()).ok()
        }
        _ => None,
    }
}

/// The format that the editor lists first for a hover, or Markdown if it has no list.
fn markup(initialize: &Value) -> MarkupKind {
    match initialize["capabilities"]["textDocument"]["hover"]["contentFormat"].as_array() {
        Some(formats) if formats.first().is_none_or(|it| it != "markdown") => MarkupKind::PlainText,
        _ => MarkupKind::Markdown,
    }
}

fn introduction() -> InitializeResult {
    InitializeResult {
        capabilities: ServerCapabilities {
            position_encoding: Some(PositionEncodingKind::UTF16),
            text_document_sync: Some(TextDocumentSyncKind::INCREMENTAL.into()),
            hover_provider: Some(HoverProviderCapability::Simple(true)),
            definition_provider: Some(OneOf::Left(true)),
            code_action_provider: Some(
                CodeActionOptions {
                    code_action_kinds: Some(vec![CodeActionKind::QUICKFIX, FIX_ALL]),
                    ..CodeActionOptions::default()
                }
                .into(),
            ),
            ..ServerCapabilities::default()
        },
        server_info: Some(ServerInfo {
            name: "shadelog".to_owned(),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        }),
    }
}
