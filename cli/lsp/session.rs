//! The texts that an editor has open, and what it has been told about them.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::path::Path;
use std::sync::Arc;

use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, Hover,
    PublishDiagnosticsParams, TextDocumentPositionParams, Url,
};
use shadelog_driver::analysis::{self, Subject, Timings};
use shadelog_driver::diagnostic::{Diagnostic, INVALID_INPUT, Note, Place};
use shadelog_driver::input::{Document, Form};
use shadelog_driver::outcome::Failure;
use shadelog_driver::project::Workspace;
use shadelog_facts::Source;

use super::convert::Converter;
use super::{DETAIL, hover};
use crate::options::{Levels, Options};

pub struct Session {
    options: Options,
    levels: Levels,
    workspace: Workspace,
    buffers: BTreeMap<Url, Buffer>,
    /// The documents that were opened, changed or closed since findings were last published.
    touched: BTreeSet<Url>,
    /// Whether something that the workspace holds on to may have changed in a buffer.
    outdated: bool,
    published: BTreeMap<Url, Vec<lsp_types::Diagnostic>>,
}

/// An open document.
struct Buffer {
    source: Arc<Source>,
    version: i32,
    /// Others, such as rule files, are not analysed but stand in for their files.
    is_shader: bool,
}

impl Session {
    pub fn new(options: Options, levels: Levels) -> Self {
        Self {
            workspace: options.workspace(levels.clone()),
            options,
            levels,
            buffers: BTreeMap::new(),
            touched: BTreeSet::new(),
            outdated: false,
            published: BTreeMap::new(),
        }
    }

    pub fn open(&mut self, params: DidOpenTextDocumentParams) {
        let document = params.text_document;
        let name = match document.uri.to_file_path() {
            Ok(path) if document.uri.scheme() == "file" => path.to_string_lossy().into_owned(),
            _ => document.uri.to_string(),
        };
        let buffer = Buffer {
            is_shader: Form::of(name.as_ref()) == Some(Form::Wgsl)
                || matches!(document.language_id.as_str(), "wgsl" | "wesl"),
            source: source(name, document.text),
            version: document.version,
        };
        self.buffers.insert(document.uri.clone(), buffer);
        // The file may be known under another spelling of its path.
        self.outdated = true;
        self.touched.insert(document.uri);
    }

    pub fn change(&mut self, mut params: DidChangeTextDocumentParams) {
        let document = params.text_document;
        let buffer = self.buffers.get_mut(&document.uri);
        // The server asks for whole texts, so only the last change matters.
        if let Some((buffer, change)) = buffer.zip(params.content_changes.pop()) {
            buffer.source = source(buffer.source.name.clone(), change.text);
            buffer.version = document.version;
            self.outdated |= !buffer.is_shader;
            self.touched.insert(document.uri);
        }
    }

    pub fn close(&mut self, params: DidCloseTextDocumentParams) {
        self.buffers.remove(&params.text_document.uri);
        self.outdated = true;
        self.touched.insert(params.text_document.uri);
    }

    pub fn hover(&mut self, at: &TextDocumentPositionParams) -> Option<Hover> {
        self.catch_up();
        let buffer = self.buffers.get(&at.text_document.uri)?;
        let subject = self.subject(buffer).ok().filter(|_| buffer.is_shader)?;
        let answer = || hover::at(&subject, &buffer.source, at.position);
        subject.shielded(answer).ok()?
    }

    /// The findings to publish, if a buffer or a file has changed.
    pub fn refresh(&mut self) -> Vec<PublishDiagnosticsParams> {
        if !self.catch_up() && self.touched.is_empty() {
            return Vec::new();
        }
        let shaders = self.buffers.values().filter(|buffer| buffer.is_shader);
        let found = shaders.flat_map(|buffer| self.diagnostics(buffer));
        let open = self
            .buffers
            .iter()
            .map(|(uri, buffer)| (&*buffer.source.name, uri));
        let mut converter = Converter::new(open.collect());
        let mut current: BTreeMap<Url, Vec<_>> = BTreeMap::new();
        for diagnostic in analysis::merge(found.collect()) {
            if let Some((uri, converted)) = converter.diagnostic(&diagnostic) {
                current.entry(uri).or_default().push(converted);
            }
        }

        let before = std::mem::replace(&mut self.published, current);
        let mut uris = take(&mut self.touched);
        let known = before.keys().chain(self.published.keys());
        uris.extend(
            known
                .filter(|uri| before.get(uri) != self.published.get(uri))
                .cloned(),
        );
        let params = |uri: Url| PublishDiagnosticsParams {
            diagnostics: self.published.get(&uri).cloned().unwrap_or_default(),
            version: self.buffers.get(&uri).map(|buffer| buffer.version),
            uri,
        };
        uris.into_iter().map(params).collect()
    }

    /// Brings the workspace up to date, and says whether it had to start afresh.
    fn catch_up(&mut self) -> bool {
        let afresh = take(&mut self.outdated) || self.workspace.files.is_stale();
        if afresh {
            self.workspace = self.options.workspace(self.levels.clone());
            // A hover may be the first to notice, and the findings must still follow.
            self.touched.extend(self.buffers.keys().take(1).cloned());
        }
        for Buffer { source, .. } in self.buffers.values() {
            let file = self.workspace.files.locate(source.name.as_ref());
            self.workspace.set_buffer(&file, Some(Arc::clone(source)));
        }
        afresh
    }

    fn subject(&self, buffer: &Buffer) -> Result<Subject<'_>, Failure> {
        let file = self.workspace.files.locate(Path::new(&buffer.source.name));
        Subject::new(
            &self.workspace,
            file,
            Document::Wgsl(Arc::clone(&buffer.source)),
        )
    }

    fn diagnostics(&self, buffer: &Buffer) -> Vec<Diagnostic> {
        let subject = match self.subject(buffer) {
            Ok(subject) => subject,
            Err(failure) => return with_pointer(&buffer.source.name, failure.0),
        };
        let mut found = subject.diagnostics(Some(DETAIL), &Timings::default());
        if let Ok(ruleset) = self.workspace.ruleset(&subject.project) {
            found.extend_from_slice(&ruleset.warnings);
        }
        with_pointer(&buffer.source.name, found)
    }
}

fn source(name: String, mut text: String) -> Arc<Source> {
    // A byte-order mark takes a column in the editor, so a space keeps the columns right.
    if text.starts_with('\u{feff}') {
        text.replace_range(..'\u{feff}'.len_utf8(), " ");
    }
    Source::written(name, text)
}

/// If a fault elsewhere kept `file` from being analysed, says so there, lest it look clean.
fn with_pointer(file: &str, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let elsewhere = |one: &&Diagnostic| one.rule == INVALID_INPUT && one.place.file() != Some(file);
    if let Some(fault) = found.iter().find(elsewhere) {
        let culprit = fault.place.file().unwrap_or("the command line");
        let message = format!("not analysed, because of {culprit}: {}", fault.message);
        let mut pointer = Diagnostic::invalid(Place::File(file.to_owned()), message);
        pointer.notes.push(Note {
            message: fault.message.clone(),
            place: fault.place.clone(),
        });
        found.push(pointer);
    }
    found
}
