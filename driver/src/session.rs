//! The texts that an editor has open, and their findings as they change.
//!
//! Each text keeps its results, and the list of the files that went into them. An edit makes that
//! text due again, with those that read it, so its cost does not depend on what else is open.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::mem::take;
use std::sync::Arc;

use shadelog_facts::Source;
use shadelog_rules::Detail;

use crate::analysis::{Subject, Timings, merge};
use crate::baseline::Baseline;
use crate::diagnostic::{Diagnostic, INVALID_INPUT, Note, Place};
use crate::files::RealPath;
use crate::input::Input;
use crate::memo::Memo;
use crate::outcome::Failure;
use crate::project::Workspace;

/// An editor has no room for the middle of a longer story.
pub const DETAIL: Detail = Detail::Ends(25);

/// What a text is to the session.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It is analysed.
    Shader,
    /// It only stands in for its file, as rules and configuration do.
    Support,
}

/// Open texts, over the files of a workspace.
pub struct Session {
    workspace: Workspace,
    /// Gives a workspace that has read nothing.
    fresh: Box<dyn Fn() -> Workspace>,
    baselines: Memo<RealPath, Result<Arc<Baseline>, Failure>>,
    buffers: BTreeMap<RealPath, Buffer>,
    /// The shaders whose results are out of date.
    due: HashSet<RealPath>,
    /// The same, most urgent first, among some that are no longer due.
    queue: VecDeque<RealPath>,
    /// For any file, the shaders whose results depend on it.
    readers: HashMap<RealPath, BTreeSet<RealPath>>,
    /// For any file, the diagnostics in it, by the shader that gave them.
    findings: HashMap<RealPath, BTreeMap<RealPath, Vec<Diagnostic>>>,
    /// The files whose diagnostics the editor has yet to hear.
    changed: BTreeSet<RealPath>,
}

struct Buffer {
    source: Arc<Source>,
    role: Role,
    /// The files that its last analysis asked about.
    read: HashSet<RealPath>,
    /// The files that its last analysis had diagnostics in.
    blamed: Vec<RealPath>,
}

impl Session {
    /// A session with nothing open. It calls `fresh` again whenever it must forget what it has read.
    pub fn new(fresh: impl Fn() -> Workspace + 'static) -> Self {
        Self {
            workspace: fresh(),
            fresh: Box::new(fresh),
            baselines: Memo::default(),
            buffers: BTreeMap::new(),
            due: HashSet::new(),
            queue: VecDeque::new(),
            readers: HashMap::new(),
            findings: HashMap::new(),
            changed: BTreeSet::new(),
        }
    }

    /// Opens `text`, whose `name` is its path.
    pub fn open(&mut self, name: &str, text: String, role: Role) {
        let (file, source) = (self.locate(name), source(name, text));
        let buffer = self.buffers.entry(file.clone()).or_insert_with(|| Buffer {
            source: Arc::clone(&source),
            role,
            read: HashSet::new(),
            blamed: Vec::new(),
        });
        (buffer.source, buffer.role) = (Arc::clone(&source), role);
        self.replace(file, Some(source), role);
    }

    /// Replaces the text that is open as `name`.
    pub fn edit(&mut self, name: &str, text: String) {
        if let Some(buffer) = self.buffers.get(&self.locate(name)) {
            self.open(name, text, buffer.role);
        }
    }

    /// Goes back to the file for `name`, and drops what its text gave.
    pub fn close(&mut self, name: &str) {
        let file = self.locate(name);
        self.record(&file, Vec::new(), HashSet::new());
        self.due.remove(&file);
        if let Some(buffer) = self.buffers.remove(&file) {
            self.replace(file, None, buffer.role);
        }
    }

    /// Makes everything due if a file that was read has changed on the disk.
    pub fn look_for_changes(&mut self) {
        if self.workspace.files.is_stale() {
            self.start_afresh();
        }
    }

    /// Analyses the most urgent of the shaders that are due, if there is one, and gives its name.
    pub fn step(&mut self) -> Option<String> {
        let file = std::iter::from_fn(|| self.queue.pop_front()).find(|it| self.due.remove(it))?;
        let name = self.buffers[&file].source.name.clone();
        let (found, read) = self.workspace.files.watch(|| self.analyse(&name));
        let found = with_pointer(&name, found.unwrap_or_else(|failure| failure.0));
        self.record(&file, found, read);
        Some(name)
    }

    /// Each file whose text or diagnostics have changed, by name, with all of its diagnostics. One
    /// is held back while any of those are out of date.
    pub fn take_changes(&mut self) -> Vec<(String, Vec<Diagnostic>)> {
        let by_shader = |file: &RealPath| self.findings.get(file).into_iter().flatten();
        let is_ready = |file: &RealPath| {
            !self.due.contains(file) && !by_shader(file).any(|(it, _)| self.due.contains(it))
        };
        let news = |file| {
            let found = by_shader(&file).flat_map(|(_, found)| found.iter().cloned());
            (self.workspace.files.name(&file), merge(found.collect()))
        };
        self.changed.extract_if(.., is_ready).map(news).collect()
    }

    /// The shader that is open as `name`, in its project, and its text.
    pub fn subject(&self, name: &str) -> Result<(Subject<'_>, &Arc<Source>), Failure> {
        let (file, workspace) = (self.locate(name), &self.workspace);
        let Some(Buffer { source, .. }) =
            self.buffers.get(&file).filter(|it| it.role == Role::Shader)
        else {
            return Err(Failure::message(format!("`{name}` is no open shader")));
        };
        let input = Input::given(name, source.text.clone().into_bytes());
        let document = input.read(workspace.files.system())?;
        Ok((Subject::new(workspace, file, document)?, source))
    }

    fn analyse(&self, name: &str) -> Result<Vec<Diagnostic>, Failure> {
        let (subject, _) = self.subject(name)?;
        let files = &self.workspace.files;
        let mut found = subject.diagnostics(Some(DETAIL), &Timings::default());
        if let Some(path) = &subject.project.config.baseline {
            let read = || Baseline::read(path, files).map(Arc::new);
            found = merge(found);
            self.baselines
                .get(path, read)?
                .subtract(&mut found, &[], files);
        }
        if let Ok(ruleset) = self.workspace.ruleset(&subject.project) {
            found.extend_from_slice(&ruleset.warnings);
        }
        Ok(found)
    }

    /// Lets `source` be the text of `file`, and makes due whatever that can change.
    fn replace(&mut self, file: RealPath, source: Option<Arc<Source>>, role: Role) {
        self.changed.insert(file.clone());
        // What was made of rules and configuration is kept in the workspace.
        if role == Role::Support {
            return self.start_afresh();
        }
        for reader in self.readers.get(&file).into_iter().flatten() {
            if self.due.insert(reader.clone()) {
                self.queue.push_back(reader.clone());
            }
        }
        if source.is_some() {
            self.due.insert(file.clone());
            self.queue.push_front(file.clone());
        }
        self.workspace.set_buffer(&file, source);
    }

    fn start_afresh(&mut self) {
        self.workspace = (self.fresh)();
        self.baselines = Memo::default();
        for (file, buffer) in &self.buffers {
            self.workspace
                .set_buffer(file, Some(Arc::clone(&buffer.source)));
            if buffer.role == Role::Shader && self.due.insert(file.clone()) {
                self.queue.push_back(file.clone());
            }
        }
    }

    /// Replaces what is known of `shader`: the diagnostics that it gives, and the files that it reads.
    fn record(&mut self, shader: &RealPath, found: Vec<Diagnostic>, read: HashSet<RealPath>) {
        let mut by_file: HashMap<_, Vec<_>> = HashMap::new();
        for one in found {
            if let Some(name) = one.place.file() {
                by_file.entry(self.locate(name)).or_default().push(one);
            }
        }
        let Some(buffer) = self.buffers.get_mut(shader) else {
            return;
        };
        for file in take(&mut buffer.read) {
            self.readers.entry(file).or_default().remove(shader);
        }
        for file in &read {
            self.readers
                .entry(file.clone())
                .or_default()
                .insert(shader.clone());
        }
        buffer.read = read;

        let blamed = by_file.keys().cloned().collect();
        for file in std::mem::replace(&mut buffer.blamed, blamed) {
            if !by_file.contains_key(&file)
                && let Entry::Occupied(mut known) = self.findings.entry(file)
            {
                known.get_mut().remove(shader);
                self.changed.insert(known.key().clone());
            }
        }
        for (file, found) in by_file {
            let known = self.findings.entry(file.clone()).or_default();
            if self.changed.contains(&file) || known.get(shader) != Some(&found) {
                known.insert(shader.clone(), found);
                self.changed.insert(file);
            }
        }
    }

    fn locate(&self, name: &str) -> RealPath {
        self.workspace.files.locate(name.as_ref())
    }
}

fn source(name: &str, mut text: String) -> Arc<Source> {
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
        let culprit = fault.place.file().unwrap_or("the options");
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
