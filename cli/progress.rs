//! A bar on standard error, if that is a terminal, once a run has proved slow.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use shadelog_native::Stream;
use web_time::Instant;

use crate::terminal;

/// A run that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);
const WIDTH: usize = 30;

pub struct Progress {
    files: usize,
    /// `None` if there is no terminal to draw on.
    started: Option<Instant>,
    is_drawn: AtomicBool,
}

impl Progress {
    pub fn new(files: usize) -> Self {
        Self {
            files,
            started: (files > 1 && Stream::Error.is_terminal()).then(Instant::now),
            is_drawn: AtomicBool::new(false),
        }
    }

    /// Shows that `done` files are.
    pub fn show(&self, done: usize) {
        if self.started.is_some_and(|start| start.elapsed() > PATIENCE) {
            self.is_drawn.store(true, Relaxed);
            terminal::eprint(|out| write!(out, "\r{}", self.line(done)));
        }
    }

    /// Rubs the bar out.
    pub fn finish(self) {
        if self.is_drawn.load(Relaxed) {
            let blank = " ".repeat(self.line(self.files).len());
            terminal::eprint(|out| write!(out, "\r{blank}\r"));
        }
    }

    fn line(&self, done: usize) -> String {
        let bar = "=".repeat(WIDTH * done / self.files);
        format!("Analysing [{bar:WIDTH$}] {done}/{}", self.files)
    }
}
