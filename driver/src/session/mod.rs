//! The texts that an editor has open, and their findings as they change.
//!
//! Each text keeps its results, and the list of the files that went into them. An edit makes that
//! text due again, with those that read it, so its cost does not depend on what else is open.

mod actions;
mod definition;
mod hover;
mod projects;
mod rule_files;

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::sync::Arc;

use shadelog_facts::Source;
use shadelog_rules::Detail;

pub use self::actions::{Action, Purpose};
pub use self::hover::{Hover, Uniformity};
use self::projects::Projects;
use crate::analysis::{Aim, Subject, Timings, merge};
use crate::baseline::Baseline;
use crate::diagnostic::{Diagnostic, INVALID_INPUT, Note, Place};
use crate::files::RealPath;
use crate::input::Input;
use crate::memo::Memo;
use crate::outcome::Failure;
use crate::project::{Project, Workspace};

/// An editor has no room for the middle of a longer story.
const DETAIL: Detail = Detail::Ends(25);

/// What a text is to the session.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It is analysed.
    Shader,
    /// It stands in for its rule file, and is checked.
    Rules,
    /// It only stands in for its file, as configuration does.
    Support,
}

/// Open texts, over the files of a workspace.
pub struct Session {
    workspace: Workspace,
    /// Gives a workspace that has read nothing.
    fresh: Box<dyn Fn() -> Workspace>,
    baselines: Memo<RealPath, Result<Arc<Baseline>, Failure>>,
    projects: Projects,
    buffers: BTreeMap<RealPath, Buffer>,
    /// What each job did when it last ran.
    traces: BTreeMap<Job, Trace>,
    /// The jobs whose results are out of date.
    due: HashSet<Job>,
    /// The same, most urgent first, among some that are no longer due.
    queue: VecDeque<Job>,
    /// For any file, the jobs whose results depend on it.
    readers: HashMap<RealPath, BTreeSet<Job>>,
    /// For any file, the diagnostics in it, by the job that gave them.
    findings: HashMap<RealPath, BTreeMap<Job, Vec<Diagnostic>>>,
    /// The files whose diagnostics the editor has yet to hear.
    changed: BTreeSet<RealPath>,
}

struct Buffer {
    source: Arc<Source>,
    role: Role,
}

/// Work that gives diagnostics.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Job {
    /// Analyses an open shader, or checks an open rule file.
    File(RealPath),
    /// Runs the lints that see the whole project in this folder, or the shaders that have none.
    Project(Option<RealPath>),
}

#[derive(Default)]
struct Trace {
    /// The files that it asked about.
    read: HashSet<RealPath>,
    /// The files that it had diagnostics in.
    blamed: Vec<RealPath>,
}

impl Session {
    /// A session with nothing open. It calls `fresh` again whenever it must forget what it has read.
    pub fn new(fresh: impl Fn() -> Workspace + 'static) -> Self {
        Self {
            workspace: fresh(),
            fresh: Box::new(fresh),
            baselines: Memo::default(),
            projects: Projects::default(),
            buffers: BTreeMap::new(),
            traces: BTreeMap::new(),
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
        let buffer = Buffer {
            source: Arc::clone(&source),
            role,
        };
        self.buffers.insert(file.clone(), buffer);
        self.replace(file, Some(source), role);
    }

    /// The text that is open as `name`, and what it is.
    pub fn text(&self, name: &str) -> Option<(&Arc<Source>, Role)> {
        let buffer = self.buffers.get(&self.locate(name))?;
        Some((&buffer.source, buffer.role))
    }

    /// Replaces the text that is open as `name`.
    pub fn edit(&mut self, name: &str, text: String) {
        if let Some((_, role)) = self.text(name) {
            self.open(name, text, role);
        }
    }

    /// Goes back to the file for `name`, and drops what its text gave.
    pub fn close(&mut self, name: &str) {
        let file = self.locate(name);
        let job = Job::File(file.clone());
        self.record(&job, Vec::new(), HashSet::new());
        self.traces.remove(&job);
        self.due.remove(&job);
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

    /// Does the most urgent of the work that is due, if there is any, and gives the name of its
    /// text, or of its project's folder.
    pub fn step(&mut self) -> Option<String> {
        let job = std::iter::from_fn(|| self.queue.pop_front()).find(|it| self.due.contains(it))?;
        self.run(&job);
        let files = &self.workspace.files;
        Some(match &job {
            Job::File(path) | Job::Project(Some(path)) => files.name(path),
            Job::Project(None) => files.name(files.working_folder()),
        })
    }

    /// Each file whose text or diagnostics have changed, by name, with all of its diagnostics. One
    /// is held back while any of those are out of date.
    pub fn take_changes(&mut self) -> Vec<(String, Vec<Diagnostic>)> {
        let is_ready = |file: &&RealPath| self.awaited(file).is_none();
        let ready = Vec::from_iter(self.changed.iter().filter(is_ready).cloned());
        let news = |file| {
            self.changed.remove(&file);
            let found = self
                .findings
                .get(&file)
                .into_iter()
                .flat_map(BTreeMap::values);
            (
                self.workspace.files.name(&file),
                merge(found.flatten().cloned().collect()),
            )
        };
        ready.into_iter().map(news).collect()
    }

    /// A job that is due, and that the diagnostics of `file` wait for.
    fn awaited(&self, file: &RealPath) -> Option<Job> {
        let own = Job::File(file.clone());
        let others = self.findings.get(file).into_iter().flat_map(BTreeMap::keys);
        std::iter::once(&own)
            .chain(others)
            .find(|it| self.due.contains(it))
            .cloned()
    }

    fn run(&mut self, job: &Job) {
        self.due.remove(job);
        let (found, read) = match job {
            Job::File(file) => {
                let Buffer { source, role } = &self.buffers[file];
                let (found, read) = self.workspace.files.watch(|| match role {
                    Role::Shader => {
                        let found = self.analyse(&source.name);
                        with_pointer(&source.name, found.unwrap_or_else(|failure| failure.0))
                    }
                    Role::Rules | Role::Support => self.check_rules(file).1,
                });
                if *role == Role::Shader
                    && let Some(project) = self.project_job(file)
                {
                    self.make_due(project);
                }
                (found, read)
            }
            Job::Project(folder) => self.analyse_project(folder.as_ref()),
        };
        self.record(job, found, read);
    }

    /// The shader that is open as `name`, in its project, and its text.
    fn subject(&self, name: &str) -> Result<(Subject<'_>, &Arc<Source>), Failure> {
        let Some((source, Role::Shader)) = self.text(name) else {
            return Err(Failure::message(format!("`{name}` is no open shader")));
        };
        Ok((self.subject_with(name, source.text.clone())?, source))
    }

    /// The shader `name`, were this its `text`.
    fn subject_with(&self, name: &str, text: String) -> Result<Subject<'_>, Failure> {
        let document = Input::given(name, text.into_bytes()).read(self.workspace.files.system())?;
        Subject::new(&self.workspace, self.locate(name), document)
    }

    fn analyse(&self, name: &str) -> Result<Vec<Diagnostic>, Failure> {
        let (mut subject, _) = self.subject(name)?;
        subject.aim = Aim::Keystroke;
        let found = subject.diagnostics(Some(DETAIL), &Timings::default());
        let mut found = self.less_baseline(&subject.project, found)?;
        if let Ok(ruleset) = self.workspace.ruleset(&subject.project) {
            found.extend_from_slice(&ruleset.warnings);
        }
        Ok(found)
    }

    fn less_baseline(
        &self,
        project: &Project,
        found: Vec<Diagnostic>,
    ) -> Result<Vec<Diagnostic>, Failure> {
        let Some(path) = &project.config.baseline else {
            return Ok(found);
        };
        let (files, mut found) = (&self.workspace.files, merge(found));
        let read = || Baseline::read(path, files).map(Arc::new);
        self.baselines
            .get(path, read)?
            .subtract(&mut found, &[], files);
        Ok(found)
    }

    /// Lets `source` be the text of `file`, and makes due whatever that can change.
    fn replace(&mut self, file: RealPath, source: Option<Arc<Source>>, role: Role) {
        self.changed.insert(file.clone());
        if role == Role::Shader {
            for reader in self.readers.get(&file).cloned().unwrap_or_default() {
                self.make_due(reader);
            }
            self.projects.forget(&file);
            self.workspace.set_buffer(&file, source.clone());
        } else {
            // What was made of rules and configuration is kept in the workspace.
            self.start_afresh();
        }
        if source.is_some() && role != Role::Support {
            self.due.insert(Job::File(file.clone()));
            self.queue.push_front(Job::File(file));
        }
    }

    fn make_due(&mut self, job: Job) {
        if self.due.insert(job.clone()) {
            self.queue.push_back(job);
        }
    }

    fn start_afresh(&mut self) {
        self.workspace = (self.fresh)();
        (self.baselines, self.projects) = Default::default();
        let mut jobs = BTreeSet::from_iter(self.traces.keys().cloned());
        for (file, Buffer { source, role }) in &self.buffers {
            self.workspace.set_buffer(file, Some(Arc::clone(source)));
            jobs.extend((*role != Role::Support).then(|| Job::File(file.clone())));
        }
        jobs.into_iter().for_each(|job| self.make_due(job));
    }

    /// Replaces what is known of `job`: the diagnostics that it gives, and the files that it reads.
    fn record(&mut self, job: &Job, found: Vec<Diagnostic>, read: HashSet<RealPath>) {
        let mut by_file: HashMap<_, Vec<_>> = HashMap::new();
        for one in found {
            if let Some(name) = one.place.file() {
                by_file.entry(self.locate(name)).or_default().push(one);
            }
        }
        let old = self.traces.remove(job).unwrap_or_default();
        for file in old.read.difference(&read) {
            self.readers.entry(file.clone()).or_default().remove(job);
        }
        for file in read.difference(&old.read) {
            self.readers
                .entry(file.clone())
                .or_default()
                .insert(job.clone());
        }
        for file in old.blamed {
            if !by_file.contains_key(&file)
                && let Entry::Occupied(mut known) = self.findings.entry(file)
            {
                known.get_mut().remove(job);
                self.changed.insert(known.key().clone());
            }
        }
        let blamed = by_file.keys().cloned().collect();
        self.traces.insert(job.clone(), Trace { read, blamed });
        for (file, found) in by_file {
            let known = self.findings.entry(file.clone()).or_default();
            if self.changed.contains(&file) || known.get(job) != Some(&found) {
                known.insert(job.clone(), found);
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
