//! From the terms of rules to those of the solver.

use rustc_hash::FxHashMap;
use shadelog_datalog::{Database, Primitive, Symbol, Value};
use shadelog_solver::{Carried, DEPTH, Sign, Term, Terms};

use super::operations::{self, binary, unary};
use super::scope::{Bindings, Name, Scope};

/// The most terms that one call may read, as `$With` can make them exponentially many.
const READS: u32 = 200_000;

/// What has been read.
#[derive(Default)]
pub struct Memory {
    terms: FxHashMap<(u32, Scope), Term>,
    /// By name, copy and range.
    unknowns: FxHashMap<(Name, Option<u32>, [u32; 2]), Term>,
    bindings: Bindings,
    /// For each `Recurrences`, the cells of each name's round, start and next.
    recurrences: FxHashMap<u32, FxHashMap<Name, [u32; 3]>>,
    /// Each variable of a loop: an unknown for its round, and what it is then.
    solved: FxHashMap<(Name, Scope), (Term, Term)>,
}

pub struct Reader<'a> {
    database: &'a Database<'a>,
    terms: &'a mut Terms,
    memory: &'a mut Memory,
    /// By the unknown for its round, the variables of each loop that is being solved.
    open: FxHashMap<Term, Vec<(Name, Term)>>,
    depth: u32,
    pub reads: u32,
}

impl<'a> Reader<'a> {
    pub fn new(database: &'a Database<'a>, terms: &'a mut Terms, memory: &'a mut Memory) -> Self {
        let (open, depth, reads) = Default::default();
        Self {
            database,
            terms,
            memory,
            open,
            depth,
            reads,
        }
    }

    /// `term`, under the `$Given` at the top of `outer`, if it has one.
    pub fn read_within(&mut self, outer: u32, term: u32) -> Option<Term> {
        let given = match self.parts(outer)? {
            ("Given", [given, ..]) => given,
            _ => 0,
        };
        self.read(
            term,
            Scope {
                given,
                ..Scope::default()
            },
        )
    }

    /// The name of a term's branch and its fields, unless it is `nil` or declared otherwise.
    fn parts(&self, cell: u32) -> Option<(&'a str, [u32; 5])> {
        let Value::Record(record) = self.database.value(Primitive::Record, cell) else {
            return None;
        };
        let branch = record.constructor()?.name().unwrap_or_default();
        let (mut fields, mut shape) = ([0; 5], [0; 5]);
        for (at, (of, cell)) in record.fields().enumerate().take(fields.len()) {
            fields[at] = cell;
            shape[at] = match of.primitive() {
                Primitive::Record => b't',
                Primitive::Symbol => b's',
                _ => b'n',
            };
        }
        shape
            .starts_with(operations::shape(branch))
            .then_some((branch, fields))
    }

    /// `None` if the term is too large, or has no meaning.
    fn read(&mut self, cell: u32, scope: Scope) -> Option<Term> {
        if let Some(&known) = self.memory.terms.get(&(cell, scope)) {
            return Some(known);
        }
        (self.reads, self.depth) = (self.reads + 1, self.depth + 1);
        if self.depth > DEPTH || self.reads > READS {
            return None;
        }
        let term = self.build(cell, scope)?;
        self.depth -= 1;
        self.memory.terms.insert((cell, scope), term);
        Some(term)
    }

    fn build(&mut self, cell: u32, scope: Scope) -> Option<Term> {
        let (branch, [a, b, c, d, _]) = self.parts(cell)?;
        let text = |cell| self.database.symbols().text(Symbol(cell));
        Some(match branch {
            "Number" => self.terms.number(a.cast_signed()),
            "Shared" => self.unknown(scope, a, None, [b, c]),
            "Own" => self.unknown(scope, a, Some(scope.copy), [b, c]),
            "Copy" => self.read(b, Scope { copy: a, ..scope })?,
            "Given" => self.read(b, Scope { given: a, ..scope })?,
            "Carried" => self.carried(a, scope)?,
            "Entry" => {
                let indices = self.indices(b, scope)?;
                self.terms.entry(a, &indices)
            }
            "Unsigned" | "Signed" => {
                let sign = if branch == "Signed" {
                    Sign::Signed
                } else {
                    Sign::Unsigned
                };
                let (binary, x, y) = (binary(text(a))?, self.read(b, scope)?, self.read(c, scope)?);
                self.terms.binary(binary, sign, x, y)
            }
            "Unary" => match (text(a), self.read(b, scope)?) {
                ("negate", x) => self.terms.negate(x),
                ("not", x) => self.terms.complement(x),
                (other, x) => self.terms.unary(unary(other)?, x),
            },
            "Select" => {
                let (condition, x, y) = (
                    self.read(a, scope)?,
                    self.read(b, scope)?,
                    self.read(c, scope)?,
                );
                self.terms.select(condition, x, y)
            }
            "And" | "Or" => {
                let (x, y) = (self.read(a, scope)?, self.read(b, scope)?);
                if branch == "And" {
                    self.terms.and(x, y)
                } else {
                    self.terms.or(x, y)
                }
            }
            "Not" => {
                let x = self.read(a, scope)?;
                self.terms.not(x)
            }
            "With" => {
                let value = self.read(b, scope)?;
                let inner = self.memory.bindings.set(scope, a, Some(value));
                self.read(c, inner)?
            }
            "First" => {
                let (round, condition) = self.in_any_round(self.name_of(a)?, b, scope)?;
                self.terms.first(round, condition)
            }
            "Always" => {
                let (from, end) = (self.read(b, scope)?, self.read(c, scope)?);
                let (round, condition) = self.in_any_round(a, d, scope)?;
                self.terms.always(round, from, end, condition)
            }
            _ => return None,
        })
    }

    fn indices(&mut self, cell: u32, scope: Scope) -> Option<Vec<Term>> {
        let (mut pending, mut indices) = (vec![cell], Vec::new());
        while let Some(cell) = pending.pop() {
            self.reads += 1;
            match self.parts(cell).filter(|_| self.reads <= READS)? {
                ("Pair", [a, b, ..]) => pending.extend([b, a]),
                _ => indices.push(self.read(cell, scope)?),
            }
        }
        Some(indices)
    }

    fn unknown(&mut self, scope: Scope, name: Name, copy: Option<u32>, range: [u32; 2]) -> Term {
        self.memory.bindings.value(scope, name).unwrap_or_else(|| {
            let [low, high] = range.map(u32::cast_signed);
            let known = self.memory.unknowns.entry((name, copy, range));
            *known.or_insert_with(|| self.terms.unknown(low, high))
        })
    }

    fn name_of(&self, unknown: u32) -> Option<Name> {
        let (branch, [name, ..]) = self.parts(unknown)?;
        matches!(branch, "Own" | "Shared").then_some(name)
    }

    /// An unknown for `name`, and the term with it. A name has one, so that its terms are read once.
    fn in_any_round(&mut self, name: Name, cell: u32, scope: Scope) -> Option<(Term, Term)> {
        let round = match self.memory.bindings.value(scope, name) {
            Some(_) => self.terms.unknown(0, -1),
            None => self.unknown(scope, name, Some(u32::MAX), [0, u32::MAX]),
        };
        let inner = self.memory.bindings.set(scope, name, Some(round));
        Some((round, self.read(cell, inner)?))
    }

    /// The cells of the round, the start and the next of a variable.
    fn recurrence(&mut self, name: Name, scope: Scope) -> Option<[u32; 3]> {
        if !self.memory.recurrences.contains_key(&scope.given) {
            let items = std::iter::successors(self.parts(scope.given), |it| self.parts(it.1[4]));
            let all = items.map(|(_, [name, round, start, next, _])| (name, [round, start, next]));
            let all = all.collect();
            self.memory.recurrences.insert(scope.given, all);
        }
        self.memory.recurrences[&scope.given].get(&name).copied()
    }

    fn carried(&mut self, name: Name, scope: Scope) -> Option<Term> {
        let [round, ..] = self.recurrence(name, scope)?;
        let now = self.read(round, scope)?;
        if let Some(variables) = self.open.get_mut(&now) {
            let at = variables
                .iter()
                .position(|it| it.0 == name)
                .unwrap_or_else(|| {
                    variables.push((name, self.terms.unknown(0, -1)));
                    variables.len() - 1
                });
            return Some(variables[at].1);
        }
        let round = self.name_of(round)?;
        let outside = self.memory.bindings.set(scope, round, None);
        let (any, value) = match self.memory.solved.get(&(name, outside)) {
            Some(&known) => known,
            None => self.solve(name, round, outside)?,
        };
        self.memory.solved.insert((name, outside), (any, value));
        Some(self.terms.substitute(value, any, now))
    }

    /// Reads the recurrences that `name` depends on in its loop, whose round is called `round`.
    fn solve(&mut self, name: Name, round: Name, outside: Scope) -> Option<(Term, Term)> {
        let [any, own] = [(); 2].map(|()| self.terms.unknown(0, -1));
        let inside = self.memory.bindings.set(outside, round, Some(any));
        self.open.insert(any, vec![(name, own)]);
        let mut variables = Vec::new();
        while let Some(&(name, variable)) = self.open[&any].get(variables.len()) {
            let [_, start, next] = self.recurrence(name, outside)?;
            let (start, next) = (self.read(start, outside)?, self.read(next, inside)?);
            variables.push(Carried {
                variable,
                start,
                next,
            });
        }
        self.open.remove(&any);
        Some((any, self.terms.recurrence(any, variables)))
    }
}
