//! Follows a fact that does not hold down through its rules, to the input facts that are missing.

use std::collections::{HashSet, VecDeque};

use shadelog_datalog::{self as datalog, Layer, Pattern, Relation, RelationId, Span};

use super::{Explainer, Role, Rows, RuleLine};
use crate::outcome::Failure;

/// The facts that are followed at most. Rules that count can ask for new ones without end.
const FOLLOWED: usize = 10_000;
/// Those of them for which the values that lead to a failing atom are chosen, not the first taken.
const WEIGHED: usize = 100;

/// Why no row matches a fact.
pub struct WhyNot<'r> {
    /// That fact, and then each that one of them needs, the nearest first.
    pub goals: Vec<Goal<'r>>,
    /// The input facts that they end at, the furthest down first.
    pub missing: Vec<Words>,
    /// The facts that they need, but that were not followed.
    pub unfollowed: Vec<Words>,
}

/// A fact that does not hold.
pub struct Goal<'r> {
    /// The fact.
    pub fact: Words,
    /// Its relation.
    pub relation: Relation<'r>,
    /// How far each alternative of each rule gets.
    pub attempts: Vec<Attempt<'r>>,
}

/// How far one rule gets.
pub struct Attempt<'r> {
    /// Where the rule is written.
    pub at: RuleLine<'r>,
    /// What tells it from others on its line.
    pub span: Span,
    /// Its text.
    pub rule: String,
    /// The literals that hold together.
    pub holds: Vec<String>,
    /// The literal that cannot hold with them, or `None` if the head does not fit.
    pub fails: Option<String>,
    /// The name of each variable that has a value by then, and that value.
    pub variables: Vec<(&'r str, Words)>,
    /// The fact that is in the way, if the literal that fails is an atom.
    pub obstacle: Option<(Obstacle, Words)>,
}

/// How a fact is in the way of a rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    /// The rule needs it, and it is an input that was not given.
    Missing,
    /// The rule needs it, and no rule gives it.
    Underived,
    /// It holds, and must not.
    Present,
}

/// A fact or a value, in two spellings.
#[derive(Clone, PartialEq, Eq)]
pub struct Words {
    /// As a rule would write it.
    pub constant: String,
    /// For people.
    pub shown: String,
}

impl<'r> WhyNot<'r> {
    /// Goes `depth` levels down from `pattern`. With no `depth` it goes all the way, but follows
    /// only the built-in rules that get furthest, and passes over those internal to the library.
    pub(super) fn of(
        explainer: &mut Explainer<'r>,
        pattern: &Pattern,
        depth: Option<usize>,
    ) -> Result<Self, Failure> {
        let (mut goals, mut missing, mut unfollowed) = (Vec::new(), Vec::new(), Vec::new());
        let mut seen = HashSet::from([pattern.clone()]);
        let (mut queue, mut left) = (VecDeque::from([(pattern.clone(), 0)]), FOLLOWED);
        while let Some((pattern, level)) = queue.pop_front() {
            let relation = explainer.program().relation(pattern.relation);
            let fact = explainer.words_for(&pattern);
            if explainer.is_given(relation.id()) {
                missing.push(fact.clone());
                if level > 0 {
                    continue;
                }
            }
            let is_wanted = left > 0 && depth.is_none_or(|depth| level <= depth);
            let mut attempts = match is_wanted.then(|| explainer.attempts(&pattern)) {
                Some(Ok(attempts)) => attempts,
                Some(Err(failure)) if level == 0 => return Err(failure),
                // It may be too costly to compute whole.
                Some(Err(_)) | None => {
                    unfollowed.push(fact);
                    continue;
                }
            };
            left -= 1;
            let is_folded = depth.is_none() && relation.layer() == Layer::BuiltIn;
            let furthest = attempts.iter().map(progress).max();
            let is_followed = |it: &datalog::Attempt| !is_folded || Some(progress(it)) == furthest;
            if level > 0 {
                attempts
                    .retain(|it| is_followed(it) && (it.failed.is_some() || furthest == Some(0)));
            }
            for attempt in attempts.iter_mut().filter(|it| is_followed(it)) {
                if FOLLOWED - left <= WEIGHED {
                    explainer.take_best_witness(attempt);
                }
                if depth.is_none() {
                    explainer.pass_internals(&mut attempt.obstacle, &mut left);
                }
                if let Some(datalog::Obstacle::Absent(needed)) = &attempt.obstacle
                    && seen.insert(needed.clone())
                {
                    queue.push_back((needed.clone(), level + 1));
                }
            }
            let attempts = attempts
                .iter()
                .map(|it| Attempt::of(explainer, it))
                .collect();
            goals.push(Goal {
                fact,
                relation,
                attempts,
            });
        }
        missing.reverse();
        Ok(Self {
            goals,
            missing,
            unfollowed,
        })
    }
}

/// How far `attempt` gets: 0 if not even its head fits.
fn progress(attempt: &datalog::Attempt) -> usize {
    attempt.held.len() + usize::from(attempt.failed.is_some())
}

impl<'r> Attempt<'r> {
    fn of(explainer: &mut Explainer<'r>, attempt: &datalog::Attempt) -> Self {
        let program = explainer.program();
        let rule = program.rule(attempt.rule);
        let variables = rule.variables().filter_map(|it| {
            let cell = attempt.variables[it.index]?;
            let (constant, shown) = (
                explainer.constant(it.of, cell),
                explainer.shown(it.of, cell),
            );
            Some((it.name, Words { constant, shown }))
        });
        let variables = variables.collect();
        let obstacle = attempt.obstacle.as_ref().map(|obstacle| match obstacle {
            datalog::Obstacle::Absent(needed) => match explainer.is_given(needed.relation) {
                true => (Obstacle::Missing, explainer.words_for(needed)),
                false => (Obstacle::Underived, explainer.words_for(needed)),
            },
            &datalog::Obstacle::Present(fact) => {
                let cells = explainer
                    .database()
                    .cells(fact)
                    .iter()
                    .copied()
                    .map(Some)
                    .collect();
                let relation = fact.relation;
                (
                    Obstacle::Present,
                    explainer.words_for(&Pattern { relation, cells }),
                )
            }
        });
        let at = explainer.written_at(rule.span());
        let excerpt = |span: &Span| explainer.excerpt(*span);
        Self {
            at,
            span: rule.span(),
            rule: excerpt(&rule.span()),
            holds: attempt.held.iter().map(excerpt).collect(),
            fails: attempt.failed.as_ref().map(excerpt),
            variables,
            obstacle,
        }
    }
}

impl Explainer<'_> {
    /// How far the best rule for `pattern` gets, then the best for what that needs, and so on.
    pub(super) fn reach(&mut self, pattern: Pattern) -> Vec<usize> {
        const LEVELS: usize = 8;
        let (mut reach, mut needed) = (Vec::new(), Some(pattern));
        while let Some(pattern) = needed.take().filter(|_| reach.len() < LEVELS) {
            let attempts = self.attempts(&pattern).unwrap_or_default();
            let best = attempts.into_iter().rev().max_by_key(progress);
            reach.extend(best.as_ref().map(progress));
            if let Some(datalog::Obstacle::Absent(further)) = best.and_then(|it| it.obstacle) {
                needed = Some(further);
            }
        }
        reach
    }

    fn attempts(&mut self, pattern: &Pattern) -> Result<Vec<datalog::Attempt>, Failure> {
        match self.is_given(pattern.relation) {
            true => Ok(Vec::new()),
            false => self.evaluate(|database| database.why_not(pattern)),
        }
    }

    /// Whether no rule gives `relation` its rows here. A project is given those of summaries.
    fn is_given(&self, relation: RelationId) -> bool {
        let relation = self.program().relation(relation);
        let is_across = matches!(
            self.rows,
            Rows::Module {
                is_across: true,
                ..
            }
        );
        relation.rules().next().is_none() || (is_across && relation.annotation("summary").is_some())
    }

    /// Of the values that take `attempt` as far, gives it those whose obstacle is nearest to holding.
    fn take_best_witness(&mut self, attempt: &mut datalog::Attempt) {
        let mut others = std::mem::take(&mut attempt.others);
        others.reverse();
        others.extend(
            attempt
                .obstacle
                .take()
                .map(|it| (attempt.variables.clone(), it)),
        );
        let has_choice = others.len() > 1;
        let reach = |(_, obstacle): &(_, datalog::Obstacle)| match obstacle {
            datalog::Obstacle::Absent(needed) if has_choice => self.reach(needed.clone()),
            _ => Vec::new(),
        };
        if let Some((variables, obstacle)) = others.into_iter().max_by_key(reach) {
            (attempt.variables, attempt.obstacle) = (variables, Some(obstacle));
        }
    }

    /// While `obstacle` is internal to the library, puts that of its best rule in its place.
    fn pass_internals(&mut self, obstacle: &mut Option<datalog::Obstacle>, left: &mut usize) {
        let mut seen = HashSet::new();
        while let Some(datalog::Obstacle::Absent(needed)) = obstacle.clone()
            && self.role(needed.relation) == Role::Internal
            && !self.is_given(needed.relation)
            && *left > 0
        {
            *left -= 1;
            let attempts = self.attempts(&needed).unwrap_or_default();
            seen.insert(needed);
            let leads_on = |it: &datalog::Attempt| match &it.obstacle {
                Some(datalog::Obstacle::Absent(further)) => !seen.contains(further),
                other => other.is_some(),
            };
            match attempts
                .into_iter()
                .rev()
                .filter(leads_on)
                .max_by_key(progress)
            {
                Some(mut best) => {
                    if FOLLOWED - *left <= WEIGHED {
                        self.take_best_witness(&mut best);
                    }
                    *obstacle = best.obstacle;
                }
                None => return,
            }
        }
    }

    fn words_for(&mut self, pattern: &Pattern) -> Words {
        let relation = self.program().relation(pattern.relation);
        let mut atom = |word: fn(&mut Self, datalog::Type, u32) -> String| {
            let cells = relation.columns().zip(&pattern.cells);
            let cells =
                cells.map(|(it, cell)| cell.map_or("_".into(), |cell| word(self, it.of, cell)));
            format!("{}({})", relation.name(), Vec::from_iter(cells).join(", "))
        };
        Words {
            constant: atom(Self::constant),
            shown: atom(Self::shown),
        }
    }
}
