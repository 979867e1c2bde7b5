//! The language server: findings as the user types, and uniformity on hover.

mod convert;
mod hover;
mod session;

use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Exit, Notification as _,
    PublishDiagnostics,
};
use lsp_types::request::{HoverRequest, Request as _, Shutdown};
use lsp_types::{
    HoverParams, HoverProviderCapability, InitializeResult, PositionEncodingKind,
    ServerCapabilities, ServerInfo, TextDocumentSyncKind,
};
use serde_json::json;
use shadelog_driver::outcome::{Failure, Outcome, Status};
use shadelog_rules::Detail;

use self::session::Session;
use crate::options::{Levels, Options};

/// How often the files behind the findings are checked for changes. Not every editor can watch them.
const POLL: Duration = Duration::from_millis(500);

/// An editor has no room for the middle of a longer story.
const DETAIL: Detail = Detail::Ends(25);

/// Serves one editor over standard input and output, until it says `exit` or goes away.
pub fn serve(options: Options, levels: Levels) -> Outcome {
    let (connection, threads) = Connection::stdio();
    let broken = |error: &dyn std::error::Error| {
        Failure::message(format!("the connection to the editor failed: {error}"))
    };
    let (id, _) = connection.initialize_start().map_err(|e| broken(&e))?;
    let finished = connection.initialize_finish(id, json!(introduction()));
    finished.map_err(|e| broken(&e))?;

    let shut_down = converse(&connection, &mut Session::new(options, levels));
    drop(connection);
    threads.join().map_err(|e| broken(&e))?;
    // The protocol asks for these exit statuses.
    Ok(if shut_down {
        Status::Passed
    } else {
        Status::Failed
    })
}

fn introduction() -> InitializeResult {
    InitializeResult {
        capabilities: ServerCapabilities {
            position_encoding: Some(PositionEncodingKind::UTF16),
            text_document_sync: Some(TextDocumentSyncKind::FULL.into()),
            hover_provider: Some(HoverProviderCapability::Simple(true)),
            ..ServerCapabilities::default()
        },
        server_info: Some(ServerInfo {
            name: "shadelog".to_owned(),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        }),
    }
}

/// Answers until the editor is done, and says whether it asked for a `shutdown` first.
fn converse(connection: &Connection, session: &mut Session) -> bool {
    let mut shut_down = false;
    // A send fails only once the editor has gone, which the next receive reports.
    let send = |message: Message| drop(connection.sender.send(message));
    loop {
        let first = match connection.receiver.recv_timeout(POLL) {
            Err(error) if error.is_disconnected() => return shut_down,
            received => received.ok(),
        };
        // Keystrokes that came during the last analysis share the next one.
        for message in first.into_iter().chain(connection.receiver.try_iter()) {
            match message {
                Message::Request(request) if shut_down => {
                    let why = "the server has shut down".to_owned();
                    send(refusal(request, ErrorCode::InvalidRequest, why).into());
                }
                Message::Request(request) if request.method == Shutdown::METHOD => {
                    shut_down = true;
                    send(Response::new_ok(request.id, ()).into());
                }
                Message::Request(request) => send(answer(session, request).into()),
                Message::Notification(news) if news.method == Exit::METHOD => return shut_down,
                Message::Notification(news) => drop(take_note(session, news)),
                Message::Response(_) => {}
            }
        }
        if !shut_down {
            for params in session.refresh() {
                send(Notification::new(PublishDiagnostics::METHOD.to_owned(), params).into());
            }
        }
    }
}

fn answer(session: &mut Session, mut request: Request) -> Response {
    if request.method != HoverRequest::METHOD {
        let why = format!("unknown method `{}`", request.method);
        return refusal(request, ErrorCode::MethodNotFound, why);
    }
    match serde_json::from_value::<HoverParams>(request.params.take()) {
        Ok(params) => {
            let hover = session.hover(&params.text_document_position_params);
            Response::new_ok(request.id, hover)
        }
        Err(error) => refusal(request, ErrorCode::InvalidParams, error.to_string()),
    }
}

fn refusal(request: Request, code: ErrorCode, why: String) -> Response {
    Response::new_err(request.id, code as i32, why)
}

/// A notification has no answer, so a malformed one can only be dropped.
fn take_note(session: &mut Session, news: Notification) -> serde_json::Result<()> {
    match news.method.as_str() {
        DidOpenTextDocument::METHOD => session.open(serde_json::from_value(news.params)?),
        DidChangeTextDocument::METHOD => session.change(serde_json::from_value(news.params)?),
        DidCloseTextDocument::METHOD => session.close(serde_json::from_value(news.params)?),
        _ => {}
    }
    Ok(())
}
