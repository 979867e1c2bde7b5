//! The compiled rules: the built-in ones, and users' beside them.

use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::ThreadId;

use rustc_hash::FxHashMap;
use shadelog_datalog::{
    Annotation, Database, Layer, Level, Program, Relation, RelationId, Scaffold, Source, Symbols,
    extend, unpack_image,
};
use shadelog_facts::{InputError, Wanted};

use crate::tally::Tally;
use crate::{Formats, Lint, Places, Remedy, contract};

#[repr(C, align(4))]
struct Aligned<Bytes: ?Sized>(Bytes);

static WORDS: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/rules.words")));
static TEXT: &str = include_str!(concat!(env!("OUT_DIR"), "/rules.text"));

/// WebAssembly is downloaded, so there the build script has packed them.
fn words() -> &'static [u8] {
    static UNPACKED: LazyLock<&[u8]> = LazyLock::new(|| unpack_image(&WORDS.0));
    match cfg!(target_family = "wasm") {
        true => *UNPACKED,
        false => &WORDS.0,
    }
}

/// The schema, the library, the built-in lints and any users' files, as one program.
pub struct Rules {
    program: Program,
    lints: Vec<RelationId>,
    /// Each relation with an `@[tally]`, the one that it is counted among, and its lint.
    tallies: Vec<[RelationId; 3]>,
    /// The relations that are fixes.
    pub(crate) remedies: Vec<RelationId>,
    /// The rows that users' files read with `.input`.
    inputs: Vec<Input>,
    /// For each relation, whether its proofs can hold notes.
    pub(crate) talkative: Vec<OnceLock<bool>>,
    /// What each thread's last analysis has left for its next. Another's would be cold in its cache.
    scaffolds: Mutex<FxHashMap<ThreadId, Scaffold>>,
    /// The answers of [`Rules::formats`] so far.
    pub(crate) formats: Mutex<FxHashMap<RelationId, Formats>>,
}

/// The rows of one relation, one after another.
struct Input {
    relation: RelationId,
    cells: Vec<u32>,
}

/// What comes of loading users' files.
pub struct Loaded {
    /// The rules, or every mistake in the files.
    pub rules: Result<Rules, Vec<InputError>>,
    /// What is allowed in them, but probably not meant.
    pub warnings: Vec<InputError>,
}

/// What computing some relations takes.
#[derive(Clone, Debug)]
pub struct Selection {
    /// For each relation of the program, whether it is read.
    read: Vec<bool>,
    symbols: Symbols,
}

impl Selection {
    /// The facts that a front end must state.
    pub fn wanted(&self) -> Wanted<'_> {
        // The schema's relations are the first to be declared.
        Wanted::new(|relation| self.read[relation as usize], &self.symbols)
    }
}

impl Rules {
    /// The built-in rules alone. They were compiled with the crate, so this costs next to nothing.
    pub fn built_in() -> Self {
        Self::new(Program::from_image(words(), TEXT).expect("the build script wrote this image"))
    }

    /// The built-in rules with users' `files`, each a name and a text. The answers to `query`, a
    /// rule body, become the relation [`Program::query`].
    pub fn load<'a>(
        files: impl IntoIterator<Item = (&'a str, &'a str)>,
        query: Option<&'a str>,
    ) -> Loaded {
        let built_in = Self::built_in();
        let files = files.into_iter().map(|(name, text)| Source {
            name,
            text,
            layer: Layer::User,
        });
        let query = query.map(Source::query);
        let added: Vec<_> = files.chain(query).collect();
        if added.is_empty() {
            return Loaded {
                rules: Ok(built_in),
                warnings: Vec::new(),
            };
        }

        let compiled = extend(&built_in.program, &added, contract::check);
        let places = Places::new(built_in.program.sources().chain(added));
        let (mut errors, mut warnings) = (Vec::new(), Vec::new());
        for diagnostic in compiled.diagnostics {
            let list = if diagnostic.level == Level::Error {
                &mut errors
            } else {
                &mut warnings
            };
            list.push(places.error(diagnostic));
        }
        Loaded {
            rules: compiled.program.map(Self::new).ok_or(errors),
            warnings,
        }
    }

    fn new(program: Program) -> Self {
        let gives_role =
            |it: Annotation| matches!(it.key(), "lint" | "tally") || contract::fixes::is_fix(&it);
        // One pass over all, as there are thousands.
        let has_role = |relation: &Relation| relation.annotations().any(gives_role);
        let marked: Vec<_> = program.relations().filter(has_role).collect();
        let all: Vec<_> = marked.iter().copied().filter_map(Lint::of).collect();
        // Of two with one name, the later is a user's, which hides the built-in one.
        let last: FxHashMap<_, _> = all.iter().map(|lint| (lint.name(), lint.id())).collect();
        let lints = all.iter().filter(|lint| last[lint.name()] == lint.id());
        let tallies = marked.iter().filter_map(|&it| Tally::of(&program, it));
        let is_fix = |relation: &Relation| {
            relation
                .annotations()
                .any(|it| contract::fixes::is_fix(&it))
        };
        Self {
            remedies: marked
                .iter()
                .copied()
                .filter(is_fix)
                .map(Relation::id)
                .collect(),
            tallies: tallies
                .map(|it| [it.counted, it.among, it.lint].map(Relation::id))
                .collect(),
            lints: lints.map(|lint| lint.id()).collect(),
            talkative: vec![OnceLock::new(); program.relation_bound()],
            inputs: Vec::new(),
            scaffolds: Mutex::default(),
            formats: Mutex::default(),
            program,
        }
    }

    /// Keeps the rows that `read` adds to the relations of `.input` directives, for every module.
    pub fn with_inputs<E>(
        mut self,
        read: impl FnOnce(&mut Database) -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut database = Database::new(&self.program);
        read(&mut database)?;
        let given = self
            .program
            .relations()
            .map(Relation::id)
            .filter(|&id| database.rows(id).len() > 0);
        let input = |relation| Input {
            relation,
            cells: database.rows(relation).flatten().copied().collect(),
        };
        self.inputs = given.map(input).collect();
        let interned = database.into_interned();
        self.program.adopt(interned);
        Ok(self)
    }

    /// Gives `database` those of these rows that `selection` reads.
    pub(crate) fn load_inputs(&self, selection: &Selection, database: &mut Database) {
        for Input { relation, cells } in self
            .inputs
            .iter()
            .filter(|it| selection.read[it.relation.index()])
        {
            match cells.is_empty() {
                // It has no columns, and holds.
                true => _ = database.add(*relation, &[]),
                false => database.load(*relation, cells.clone()),
            }
        }
    }

    /// The program, for its relations and their doc comments.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Every lint, the built-in ones first.
    pub fn lints(&self) -> impl Iterator<Item = Lint<'_>> {
        self.lints.iter().map(|&id| Lint {
            relation: self.program.relation(id),
        })
    }

    /// The lint called `name`.
    pub fn lint(&self, name: &str) -> Option<Lint<'_>> {
        self.lints().find(|lint| lint.name() == name)
    }

    /// The tallies that are kept with `lint`.
    pub fn tallies(&self, lint: Lint) -> impl Iterator<Item = Tally<'_>> {
        let own = self
            .tallies
            .iter()
            .filter(move |[.., with]| *with == lint.id());
        own.map(|ids| Tally::new(ids.map(|id| self.program.relation(id))))
    }

    /// The relation called `name` in a built-in file, whatever users have declared.
    pub fn built_in_relation(&self, name: &str) -> Option<Relation<'_>> {
        self.program
            .relations()
            .find(|relation| relation.layer() == Layer::BuiltIn && relation.name() == name)
    }

    /// What it takes to compute and explain `goals`: the enabled lints, or any other relations.
    pub fn select(&self, goals: impl IntoIterator<Item = RelationId>) -> Selection {
        Selection {
            read: self.program.reads(goals),
            symbols: self.program.symbols().clone(),
        }
    }

    /// What it takes to run `lints` with their tallies and fixes, and to name the functions around their findings.
    pub fn select_lints<'r>(&self, lints: impl Iterator<Item = Lint<'r>>) -> Selection {
        let facts = self.of_findings();
        let with_tallies = |lint: Lint<'r>| {
            let tallied = self
                .tallies(lint)
                .flat_map(|it| [it.counted.id(), it.among.id()]);
            tallied.chain([lint.id()])
        };
        let lints = Vec::from_iter(lints);
        let is_needed = |it: &Remedy| lints.iter().any(|&lint| it.is_for(lint));
        let remedies = self.all_remedies().filter(is_needed);
        let goals = lints.iter().copied().flat_map(with_tallies).chain(facts);
        self.select(goals.chain(remedies.map(|it| it.relation.id())))
    }

    /// The same, without their fixes and tallies.
    pub fn select_findings<'r>(&self, lints: impl Iterator<Item = Lint<'r>>) -> Selection {
        self.select(lints.map(Lint::id).chain(self.of_findings()))
    }

    /// The facts that name the function around a finding, and that tell whether a lint applies.
    fn of_findings(&self) -> [RelationId; 3] {
        use shadelog_facts::Relation::{Function, InFunction, ModuleFormat};
        [InFunction, Function, ModuleFormat].map(|relation| self.id_of(relation))
    }

    /// What it takes to compute every relation.
    pub fn select_all(&self) -> Selection {
        self.select(self.program.relations().map(Relation::id))
    }

    /// Every fact that a front end can state, in the form that these rules take.
    pub fn all_facts(&self) -> Wanted<'_> {
        Wanted::new(|_| true, self.program.symbols())
    }

    /// The relations of the schema, with their ids.
    pub fn schema(&self) -> impl Iterator<Item = (shadelog_facts::Relation, RelationId)> {
        let all = shadelog_facts::Relation::ALL.iter();
        all.map(|&relation| (relation, self.id_of(relation)))
    }

    /// The schema's relations are the first to be declared.
    pub(crate) fn id_of(&self, relation: shadelog_facts::Relation) -> RelationId {
        let id = RelationId::at(relation as usize);
        debug_assert_eq!(relation.name(), self.program.relation(id).name());
        id
    }

    pub(crate) fn scaffolds(&self) -> MutexGuard<'_, FxHashMap<ThreadId, Scaffold>> {
        self.scaffolds
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}
