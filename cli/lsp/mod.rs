//! The language server: findings as the user types, with fixes, hovers and definitions.

mod convert;
mod hover;
mod requests;
mod server;
mod transport;

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use shadelog_driver::outcome::{Failure, Outcome};
use shadelog_driver::session::Session;

use self::server::Server;
use crate::options::{Levels, Options};

/// How often the files behind the findings are checked for changes. Not every editor can watch them.
const POLL: Duration = Duration::from_millis(500);

/// Serves one editor over standard input and output, until it says `exit` or goes away.
pub fn serve(options: Options, levels: Levels) -> Outcome {
    let incoming = transport::listen()
        .map_err(|error| Failure::message(format!("cannot listen to the editor: {error}")))?;
    let mut server = Server::new(Session::new(move || options.workspace(levels.clone())));
    let (mut polled, mut is_busy) = (Instant::now(), false);
    // One file is analysed at a time, and all that the editor has said meanwhile is heard before
    // the result is sent. So keystrokes share an analysis, and no result is for an older text.
    loop {
        let patience = if is_busy { Duration::ZERO } else { POLL };
        let first = match incoming.recv_timeout(patience) {
            Err(RecvTimeoutError::Disconnected) => return Ok(server.status()),
            received => received.ok(),
        };
        if server.hear(first, &incoming).is_break() {
            return Ok(server.status());
        }
        server.publish();
        if polled.elapsed() >= POLL {
            server.look_for_changes();
            polled = Instant::now();
        }
        is_busy = server.work();
    }
}
