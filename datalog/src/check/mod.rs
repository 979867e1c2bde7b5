//! From syntax trees to a checked program, reporting every mistake on the way.

mod alternatives;
mod annotations;
pub(crate) mod arrange;
mod clause;
mod components;
mod constructors;
mod declarations;
mod grounding;
mod infer;
mod inline;
mod lower;
mod names;
mod query;
mod rules;
mod scope;
mod settle;
mod strata;
mod types;
mod vocabulary;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::{FactData, FileData, Operand, Primitive, RelationId, RuleData, TypeId};
use crate::syntax::{self, ast};
use crate::terms::Terms;
use crate::{Diagnostic, Level, Program, Source, Span, demand, limits};
use clause::Draft;
use names::Names;
use scope::{Placed, Scope};
use types::Types;

/// What comes of compiling some sources.
pub struct Compiled {
    /// The program, unless there is an error.
    pub program: Option<Program>,
    /// Every error and warning, in order of place.
    pub diagnostics: Vec<Diagnostic>,
}

/// Parses, checks and plans `sources` as one program.
pub fn compile(sources: &[Source]) -> Compiled {
    extend(&Program::default(), sources, |_| Vec::new())
}

/// Like [`compile`], for `sources` that follow those of `base`, whose relations they can read but
/// not add to. The caller's own checks run too: they see the program without the rules in error.
pub fn extend(
    base: &Program,
    sources: &[Source],
    check: impl FnOnce(&Program) -> Vec<Diagnostic>,
) -> Compiled {
    let first_file = base.data.files.len() as u32;
    let mut diagnostics = Vec::new();
    let mut bytes = 0;
    for (file, source) in (first_file..).zip(sources) {
        bytes += source.text.len();
        if bytes > limits::SOURCE_BYTES {
            let message = format!(
                "rule files may hold {} MiB in all",
                limits::SOURCE_BYTES >> 20
            );
            diagnostics.push(Diagnostic::error(
                Span {
                    file,
                    start: 0,
                    end: 0,
                },
                message,
            ));
            return Compiled {
                program: None,
                diagnostics,
            };
        }
    }
    let parse = |(file, &source)| syntax::parse(file, source, &mut diagnostics);
    let (items, mut files): (Vec<_>, Vec<_>) = (first_file..)
        .zip(sources)
        .map(parse)
        .map(|mut file| (std::mem::take(&mut file.items), file))
        .unzip();

    let mut checker = Checker::new(base, sources, &items, &mut files, diagnostics);
    let library = checker.library(base, &items);
    let items = checker.place(&library, &items);
    checker.declare_types(&items);
    checker.declare_constants(&items);
    checker.declare_functors(&items);
    checker.declare_relations(&items);
    demand::mark_given(&mut checker.program, base);
    checker.check_rules(&items);
    checker.report_stray_annotations();
    let Checker {
        mut program,
        mut diagnostics,
        terms,
        ..
    } = checker;
    let stored = program.data.terms.len();
    program
        .data
        .terms
        .add(terms.words()[stored..].iter().copied());
    strata::stratify(&mut program, base, &mut diagnostics);
    demand::check(&program, base, &mut diagnostics);
    diagnostics.extend(check(&program));

    let mut sound = diagnostics
        .iter()
        .all(|diagnostic| diagnostic.level == Level::Warning);
    if sound && let Err(error) = demand::plan(&mut program, base) {
        diagnostics.push(*error);
        sound = false;
    }
    tidy(&mut diagnostics, 0);
    diagnostics.truncate(limits::DIAGNOSTICS);
    Compiled {
        program: sound.then_some(program),
        diagnostics,
    }
}

/// The program so far, and what is needed to add to it.
struct Checker<'s> {
    program: Program,
    diagnostics: Vec<Diagnostic>,
    /// Doc comments and annotations by file and offset, and whether an item has claimed them.
    preambles: FxHashMap<(u32, u32), (Rc<ast::Preamble<'s>>, bool)>,
    no_preamble: Rc<ast::Preamble<'s>>,
    /// The places of the components at the top of each file, in order.
    components: Vec<Span>,
    /// That of the item being checked.
    scope: Rc<Scope<'s>>,
    relations: Names<'s>,
    type_names: Names<'s>,
    /// Branches and named constants.
    branches: Names<'s>,
    types: Types,
    /// The types of records that no declaration gives one, by those of their fields.
    anonymous: FxHashMap<Vec<TypeId>, TypeId>,
    terms: Terms<'s>,
    /// The relations that are declared `inline`. If there are any, rules wait in `drafts`.
    inline: FxHashSet<RelationId>,
    drafts: Vec<Draft<'s>>,
    constants: FxHashMap<(Primitive, u32), Operand>,
    /// The number of relations that are already planned.
    inherited: usize,
    /// The size of the rules so far, once they are multiplied out.
    literals: usize,
    rules: Vec<RuleData>,
    facts: Vec<(RelationId, FactData)>,
}

impl<'s> Checker<'s> {
    fn new(
        base: &'s Program,
        sources: &[Source],
        items: &[Vec<ast::Item>],
        files: &mut [ast::File<'s>],
        diagnostics: Vec<Diagnostic>,
    ) -> Self {
        let mut program = base.clone();
        for (source, items) in sources.iter().zip(items) {
            let is_component = |item| matches!(item, &ast::Item::Component(_));
            let (name, text) = (program.add_text(source.name), program.add_text(source.text));
            program.data.files.add([FileData {
                name,
                text,
                layer: source.layer,
                has_components: items.iter().any(is_component).into(),
            }]);
        }
        let mut preambles = FxHashMap::default();
        for (id, file) in (base.data.files.len() as u32..).zip(&mut *files) {
            preambles.extend(
                file.preambles
                    .drain()
                    .map(|(at, preamble)| ((id, at), (preamble.into(), false))),
            );
        }
        let names = |what| {
            let damaged = files.iter().flat_map(|file| file.damaged.iter().copied());
            let layers = program.sources().map(|source| source.layer);
            Names::new(what, layers.collect(), damaged.collect())
        };
        let (mut relations, mut type_names) = (names("relation"), names("type"));
        for known in base.relations() {
            relations.inherit(known.name(), known.span(), known.id().0, known.is_public());
        }
        for (id, known) in (0..).zip(base.data.types.iter()).skip(types::BUILT_IN) {
            type_names.inherit(base.str(known.name), known.span, id, known.public.is_set());
        }
        let mut branches = relations.sibling("branch or constant");
        for (id, known) in (0..).zip(base.data.constructors.iter()) {
            branches.inherit(base.str(known.name), known.span, id, known.public.is_set());
        }
        let constants = base.data.constants.iter().enumerate();
        let constants =
            constants.map(|(at, it)| ((it.primitive, it.cell), Operand::of_constant(at)));
        Self {
            program,
            diagnostics,
            preambles,
            relations,
            type_names,
            branches,
            no_preamble: Rc::default(),
            components: Vec::new(),
            scope: Rc::default(),
            anonymous: FxHashMap::default(),
            terms: Terms::new(&base.data.terms),
            inline: FxHashSet::default(),
            drafts: Vec::new(),
            types: Types::of(&base.data),
            constants: constants.collect(),
            inherited: base.data.relations.len(),
            literals: 0,
            rules: Vec::new(),
            facts: Vec::new(),
        }
    }

    /// The files of `base` that have components, parsed again if `items` instantiate any.
    fn library(&mut self, base: &'s Program, items: &[Vec<ast::Item>]) -> Vec<Vec<ast::Item<'s>>> {
        let wanted = items
            .iter()
            .flatten()
            .any(|item| matches!(item, ast::Item::Instance(_)));
        let files = (0..).zip(base.data.files.iter());
        let parse = |(id, _)| {
            let file = syntax::parse(id, base.source(id), &mut Vec::new());
            let preambles = file.preambles.into_iter();
            self.preambles
                .extend(preambles.map(|(at, it)| ((id, at), (it.into(), true))));
            file.items
        };
        files
            .filter(|(_, file)| wanted && file.has_components.is_set())
            .map(parse)
            .collect()
    }

    /// Makes the scope of `placed` the current one.
    fn enter<'a>(&mut self, placed: &Placed<'a, 's>) -> &'a ast::Item<'s> {
        self.scope = Rc::clone(&placed.scope);
        placed.item
    }

    fn damage_instance(&mut self, prefix: &str) {
        for names in [
            &mut self.relations,
            &mut self.type_names,
            &mut self.branches,
        ] {
            names.damage_instance(prefix);
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        // Warnings leave room for errors, so a full list always holds one.
        if diagnostic.level == Level::Error || self.diagnostics.len() < limits::DIAGNOSTICS / 2 {
            self.diagnostics.push(diagnostic);
        }
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    fn relation(&mut self, name: ast::Name) -> Option<RelationId> {
        self.relations
            .resolve(name, &self.scope, &mut self.diagnostics)
            .map(RelationId)
    }
}

/// Sorts the diagnostics from `first` on, and drops repeats: the alternatives of a rule share its mistakes.
fn tidy(diagnostics: &mut Vec<Diagnostic>, first: usize) {
    let mut recent = diagnostics.split_off(first);
    recent.sort();
    recent.dedup_by(|a, b| a.span == b.span && a.message == b.message);
    diagnostics.append(&mut recent);
}

/// `count` and `noun`, in the singular or the plural.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
