//! From syntax trees to a checked program, reporting every mistake on the way.

mod alternatives;
mod annotations;
mod clause;
mod declarations;
mod grounding;
mod infer;
mod lower;
mod names;
mod query;
mod rules;
mod strata;
mod types;

use rustc_hash::FxHashMap;

use crate::program::{FactData, FileData, Operand, Primitive, RelationId, RuleData};
use crate::syntax::{self, ast};
use crate::{Diagnostic, Level, Program, Source, Span, demand, limits};
use names::Names;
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

    let mut checker = Checker::new(base, sources, &mut files, diagnostics);
    checker.declare_types(&items);
    checker.declare_relations(&items);
    checker.check_rules(&items);
    checker.report_stray_annotations();
    let Checker {
        mut program,
        mut diagnostics,
        ..
    } = checker;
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
    /// The doc comments and annotations that no item has claimed yet, by file and offset.
    preambles: FxHashMap<(u32, u32), ast::Preamble<'s>>,
    relations: Names<'s>,
    type_names: Names<'s>,
    types: Types,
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
        files: &mut [ast::File<'s>],
        diagnostics: Vec<Diagnostic>,
    ) -> Self {
        let mut program = base.clone();
        for source in sources {
            let (name, text) = (program.add_text(source.name), program.add_text(source.text));
            program.data.files.add([FileData {
                name,
                text,
                layer: source.layer,
            }]);
        }
        let mut preambles = FxHashMap::default();
        for (id, file) in (base.data.files.len() as u32..).zip(&mut *files) {
            preambles.extend(
                file.preambles
                    .drain()
                    .map(|(at, preamble)| ((id, at), preamble)),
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
        for (id, known) in (0..)
            .zip(base.data.types.iter())
            .skip(types::PRIMITIVES.len())
        {
            type_names.inherit(base.str(known.name), known.span, id, known.public.is_set());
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
            types: Types::of(&base.data),
            constants: constants.collect(),
            inherited: base.data.relations.len(),
            literals: 0,
            rules: Vec::new(),
            facts: Vec::new(),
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
            .resolve(name, &mut self.diagnostics)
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
