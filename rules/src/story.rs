//! Tells a proof as notes: what the annotations of its rules say, from the fact back to its cause.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;
use shadelog_datalog::{Derivation, Fact, Reason, RelationId, Rule, Stopped, Type};
use shadelog_facts::Node;

use crate::{Analysis, Rules};

/// The asks that one step may make, those of asked rules included. Rules can ask in a circle.
const ASKS: usize = 100;
/// The visits after which shortened stories are pieced together from the parts that they share.
/// Until then each is walked on its own, which also counts a note that recurs only once.
const WALKED: usize = 4_000_000;
/// The notes after which a module's further stories are cut to [`BRIEF`] at each end. Told whole,
/// findings along one chain would take room in the square of its length.
const TOLD: usize = 20_000;
const BRIEF: usize = 10;

/// How much of a story is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Every note, unless very many have been told of the module already.
    All,
    /// This many notes from each end. With none, that leaves the help.
    Ends(usize),
}

/// What a proof has to say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Story {
    /// From the fact back to its cause.
    pub notes: Vec<Note>,
    /// How many notes are left out of the very middle of `notes`.
    pub omitted: usize,
    /// The advice nearest to the cause, which replaces the lint's own.
    pub help: Option<String>,
}

/// One step of a story.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Note {
    /// What happens there.
    pub message: String,
    /// Where.
    pub at: Node,
}

/// The steps of proofs that have been worded so far. Findings share most of theirs.
#[derive(Default)]
pub struct Narrator {
    steps: Vec<Step>,
    step_of: FxHashMap<Fact, usize>,
    parts: Vec<Part>,
    /// Each note and help, with the last walk that took it.
    remarks: Vec<(Note, usize)>,
    remark_of: FxHashMap<Note, usize>,
    outlines: FxHashMap<(usize, usize), Outline>,
    walks: usize,
    visits: usize,
    told: usize,
}

struct Step {
    fact: Fact,
    /// `None` until the fact has been derived again.
    parts: Option<Range<usize>>,
    last_walk: usize,
}

#[derive(Clone, Copy)]
enum Part {
    Note(usize),
    Help(usize),
    Premise(usize),
}

/// A story whose remarks are still numbers.
#[derive(Clone, Default)]
struct Outline {
    notes: Vec<usize>,
    omitted: usize,
    help: Option<usize>,
}

impl Outline {
    fn shorten(&mut self, ends: usize) {
        if self.notes.len() > ends.saturating_mul(2) {
            let middle = self.notes.drain(ends..self.notes.len() - ends);
            self.omitted = self.omitted.saturating_add(middle.len());
        }
    }
}

impl Narrator {
    fn step(&mut self, fact: Fact) -> usize {
        *self.step_of.entry(fact).or_insert_with(|| {
            self.steps.push(Step {
                fact,
                parts: None,
                last_walk: 0,
            });
            self.steps.len() - 1
        })
    }

    fn remark(&mut self, note: Note) -> usize {
        match self.remark_of.entry(note) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                self.remarks.push((new.key().clone(), 0));
                *new.insert(self.remarks.len() - 1)
            }
        }
    }
}

impl Analysis<'_> {
    pub(crate) fn narrate(&mut self, fact: Fact, detail: Detail) -> Result<Story, Stopped> {
        let root = self.narrator.step(fact);
        let detail = match detail {
            _ if self.narrator.told < TOLD => detail,
            Detail::All => Detail::Ends(BRIEF),
            Detail::Ends(ends) => Detail::Ends(ends.min(BRIEF)),
        };
        let outline = match detail {
            Detail::All => self.walk(root)?,
            Detail::Ends(ends) if self.narrator.visits > WALKED => {
                self.piece_together(root, ends)?
            }
            Detail::Ends(ends) => {
                let mut outline = self.walk(root)?;
                outline.shorten(ends);
                outline
            }
        };
        self.narrator.told += outline.notes.len();
        let remark = |index: usize| self.narrator.remarks[index].0.clone();
        Ok(Story {
            notes: outline.notes.into_iter().map(remark).collect(),
            omitted: outline.omitted,
            help: outline.help.map(|help| remark(help).message),
        })
    }

    /// Visits the proof in pre-order, taking each step and each note once.
    fn walk(&mut self, root: usize) -> Result<Outline, Stopped> {
        self.narrator.walks += 1;
        let walk = self.narrator.walks;
        let is_new = |last_walk: &mut usize| std::mem::replace(last_walk, walk) != walk;
        let mut outline = Outline::default();
        let mut pending = vec![Part::Premise(root)];
        while let Some(part) = pending.pop() {
            self.narrator.visits += 1;
            match part {
                Part::Note(note) if is_new(&mut self.narrator.remarks[note].1) => {
                    outline.notes.push(note)
                }
                Part::Help(help) => outline.help = Some(help),
                Part::Premise(step) if is_new(&mut self.narrator.steps[step].last_walk) => {
                    let parts = self.parts(step)?;
                    pending.extend(self.narrator.parts[parts].iter().rev());
                }
                _ => {}
            }
        }
        Ok(outline)
    }

    /// Outlines each step from the outlines of its premises, once for all findings.
    fn piece_together(&mut self, root: usize, ends: usize) -> Result<Outline, Stopped> {
        let mut pending = vec![root];
        while let Some(&step) = pending.last() {
            let parts = self.parts(step)?;
            let Narrator {
                parts: all,
                outlines,
                ..
            } = &mut self.narrator;
            let (mut outline, waiting) = (Outline::default(), pending.len());
            let take = |outline: &mut Outline, note| {
                if !outline.notes.contains(&note) {
                    outline.notes.push(note);
                }
            };
            for &part in &all[parts] {
                match part {
                    Part::Note(note) => take(&mut outline, note),
                    Part::Help(help) => outline.help = Some(help),
                    Part::Premise(premise) => match outlines.get(&(premise, ends)) {
                        None => pending.push(premise),
                        Some(below) => {
                            below
                                .notes
                                .iter()
                                .for_each(|&note| take(&mut outline, note));
                            outline.omitted = outline.omitted.saturating_add(below.omitted);
                            outline.help = below.help.or(outline.help);
                        }
                    },
                }
            }
            if pending.len() == waiting {
                outline.shorten(ends);
                outlines.insert((step, ends), outline);
                pending.pop();
            }
        }
        Ok(self.narrator.outlines[&(root, ends)].clone())
    }

    /// The step's remarks, then those of its premises that may have any.
    fn parts(&mut self, step: usize) -> Result<Range<usize>, Stopped> {
        if let Some(parts) = &self.narrator.steps[step].parts {
            return Ok(parts.clone());
        }
        let start = self.narrator.parts.len();
        let derivation = self.database.derive(self.narrator.steps[step].fact)?;
        self.remarks(&derivation, &mut { ASKS })?;
        for &premise in derivation
            .premises
            .iter()
            .filter(|premise| self.rules.is_talkative(premise.relation))
        {
            let premise = self.narrator.step(premise);
            self.narrator.parts.push(Part::Premise(premise));
        }
        Ok(self.narrator.steps[step]
            .parts
            .insert(start..self.narrator.parts.len())
            .clone())
    }

    fn remarks(&mut self, derivation: &Derivation, asks_left: &mut usize) -> Result<(), Stopped> {
        let Reason::Rule(rule) = derivation.reason else {
            return Ok(());
        };
        let rule = self.rules.program().rule(rule);
        let value = |name: &str| value_in(rule, derivation, name);
        for annotation in rule.annotations().filter(|it| it.key() != "message") {
            if annotation.asked().is_some() {
                let Some(left) = asks_left.checked_sub(1) else {
                    continue;
                };
                *asks_left = left;
                if let Some(answer) = self.database.ask(annotation, derivation)? {
                    self.remarks(&answer, asks_left)?;
                }
            } else if let Some(template) = annotation.argument("") {
                let at = annotation
                    .argument("at")
                    .and_then(|at| value(at.text))
                    .map(|(_, cell)| cell);
                let at = Node(at.or(derivation.subject).unwrap_or_default());
                let (message, part): (_, fn(_) -> _) = match annotation.key() {
                    "note" => (self.fill(template.text, value), Part::Note),
                    "help" => (self.fill_help(template.text, value), Part::Help),
                    _ => continue,
                };
                let remark = self.narrator.remark(Note { message, at });
                self.narrator.parts.push(part(remark));
            }
        }
        Ok(())
    }
}

/// The type and the value of the variable `name` in a step that `rule` took.
pub(crate) fn value_in<'r>(
    rule: Rule<'r>,
    step: &Derivation,
    name: &str,
) -> Option<(Type<'r>, u32)> {
    let variable = rule.variables().find(|variable| variable.name == name)?;
    Some((variable.of, step.variables[variable.index]))
}

impl Rules {
    /// Whether the proofs of `relation` can reach an annotated rule, short of a `@[quiet]` relation.
    fn is_talkative(&self, relation: RelationId) -> bool {
        *self.talkative[relation.index()].get_or_init(|| {
            let mut seen = vec![false; self.talkative.len()];
            let mut pending = vec![relation];
            while let Some(next) = pending.pop().map(|id| self.program().relation(id)) {
                if std::mem::replace(&mut seen[next.id().index()], true)
                    || next.annotation("quiet").is_some()
                {
                    continue;
                }
                if next.rules().any(|rule| rule.annotations().next().is_some()) {
                    return true;
                }
                pending.extend(next.rules().flat_map(|rule| rule.premises()));
            }
            false
        })
    }
}
