//! From the terms of rules to those of the solver.

use rustc_hash::FxHashMap;
use shadelog_datalog::{Database, Primitive, Symbol, Value};
use shadelog_solver::{Carried, DEPTH, Sign, Term, Terms};

use super::operations::{self, binary, unary};
use super::scope::{Bindings, Name, Names, Scope};

/// The copies of the unknowns that `$Always` and `$First` bind, and of those that recurrences do.
const ANY_ROUND: Option<u32> = Some(u32::MAX);
const RECURRING: Option<u32> = Some(u32::MAX - 1);

/// What can be read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Term(u32),
    /// A variable of a loop, in any round.
    Variable(Name),
}

/// What has been read.
#[derive(Default)]
pub struct Memory {
    /// The names that each subject has been seen to use. Only those tell its scopes apart.
    uses: FxHashMap<Subject, Names>,
    terms: FxHashMap<(Subject, Scope), Term>,
    /// By name, copy and range.
    unknowns: FxHashMap<(Name, Option<u32>, [u32; 2]), Term>,
    /// The variable of a loop that an unknown stands for, and the name of its round.
    variables: FxHashMap<Term, (Name, Name)>,
    bindings: Bindings,
    /// For each `Recurrences`, the cells of each name's round, start and next.
    recurrences: FxHashMap<u32, FxHashMap<Name, [u32; 3]>>,
}

pub struct Reader<'a> {
    database: &'a Database<'a>,
    terms: &'a mut Terms,
    memory: &'a mut Memory,
    /// Those of the subject at hand.
    uses: Names,
    depth: u32,
    /// How many more terms it may read, as `$With` can make them exponentially many.
    pub reads: u32,
}

impl<'a> Reader<'a> {
    pub fn new(
        database: &'a Database<'a>,
        terms: &'a mut Terms,
        memory: &'a mut Memory,
        reads: u32,
    ) -> Self {
        let (uses, depth) = Default::default();
        Self {
            database,
            terms,
            memory,
            uses,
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
        self.once(Subject::Term(cell), scope, |this| this.build(cell, scope))
    }

    fn once(
        &mut self,
        subject: Subject,
        scope: Scope,
        build: impl FnOnce(&mut Self) -> Option<Term>,
    ) -> Option<Term> {
        let Memory {
            uses,
            terms,
            bindings,
            ..
        } = self.memory;
        if let Some(&names) = uses.get(&subject)
            && let Some(&known) = terms.get(&(subject, bindings.only(scope, names)))
        {
            self.uses |= names;
            return Some(known);
        }
        (self.reads, self.depth) = (self.reads.checked_sub(1)?, self.depth + 1);
        let outer = std::mem::take(&mut self.uses);
        let term = (self.depth <= DEPTH).then(|| build(self))??;
        let Memory {
            uses,
            terms,
            bindings,
            ..
        } = self.memory;
        let names = uses.entry(subject).or_default();
        *names |= self.uses;
        terms.insert((subject, bindings.only(scope, *names)), term);
        (self.uses, self.depth) = (outer | *names, self.depth - 1);
        Some(term)
    }

    /// Reads a term in which `name` has a value.
    fn read_with(&mut self, name: Name, value: Term, cell: u32, scope: Scope) -> Option<Term> {
        let (inner, outer) = (
            self.memory.bindings.set(scope, name, value),
            std::mem::take(&mut self.uses),
        );
        let term = self.read(cell, inner)?;
        self.uses = outer | self.memory.bindings.without(self.uses, name);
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
                self.read_with(a, value, c, scope)?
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
            self.reads = self.reads.checked_sub(1)?;
            match self.parts(cell)? {
                ("Pair", [a, b, ..]) => pending.extend([b, a]),
                _ => indices.push(self.read(cell, scope)?),
            }
        }
        Some(indices)
    }

    fn unknown(&mut self, scope: Scope, name: Name, copy: Option<u32>, range: [u32; 2]) -> Term {
        self.uses |= self.memory.bindings.bit(name, copy.is_some());
        let bound = self
            .memory
            .bindings
            .of(scope)
            .iter()
            .find(|it| it.0 == name);
        bound
            .map(|it| it.1)
            .unwrap_or_else(|| self.free(name, copy, range))
    }

    fn free(&mut self, name: Name, copy: Option<u32>, range: [u32; 2]) -> Term {
        let [low, high] = range.map(u32::cast_signed);
        let known = self.memory.unknowns.entry((name, copy, range));
        *known.or_insert_with(|| self.terms.unknown(low, high))
    }

    fn name_of(&self, unknown: u32) -> Option<Name> {
        let (branch, [name, ..]) = self.parts(unknown)?;
        matches!(branch, "Own" | "Shared").then_some(name)
    }

    /// An unknown for `name`, and the term with it. A name has one, so that its terms are read once.
    fn in_any_round(&mut self, name: Name, cell: u32, scope: Scope) -> Option<(Term, Term)> {
        let mut round = self.free(name, ANY_ROUND, [0, u32::MAX]);
        let mut others = self
            .memory
            .bindings
            .of(scope)
            .iter()
            .filter(|it| it.0 != name);
        if others.any(|it| self.terms.mentions(it.1, round)) {
            round = self.terms.unknown(0, -1);
        }
        Some((round, self.read_with(name, round, cell, scope)?))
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
        let (now, round) = (self.read(round, scope)?, self.name_of(round)?);
        let any = self.free(round, RECURRING, [0, u32::MAX]);
        if now == any {
            return Some(self.variable(name, round));
        }
        let solve = |this: &mut Self| this.solve(name, (round, any), scope);
        let value = self.once(Subject::Variable(name), scope, solve)?;
        Some(self.terms.substitute(value, any, now))
    }

    /// What stands for a variable while the recurrences of its loop are read.
    fn variable(&mut self, name: Name, round: Name) -> Term {
        let unknown = self.free(name, RECURRING, [0, u32::MAX]);
        self.memory.variables.insert(unknown, (name, round));
        unknown
    }

    /// Reads the recurrences that `name` depends on in its loop, and gives it in the round `any`.
    fn solve(&mut self, name: Name, (round, any): (Name, Term), scope: Scope) -> Option<Term> {
        let (mut wanted, mut variables) = (vec![(name, self.variable(name, round))], Vec::new());
        while let Some(&(name, variable)) = wanted.get(variables.len()) {
            let [_, start, next] = self.recurrence(name, scope)?;
            let (start, next) = (
                self.read(start, scope)?,
                self.read_with(round, any, next, scope)?,
            );
            variables.push(Carried {
                variable,
                start,
                next,
            });
            for unknown in self.terms.unknowns_after(next, any) {
                self.reads = self.reads.checked_sub(1)?;
                let own = self
                    .memory
                    .variables
                    .get(&unknown)
                    .filter(|it| it.1 == round);
                wanted.extend(
                    own.map(|it| (it.0, unknown))
                        .filter(|it| !wanted.contains(it)),
                );
            }
        }
        Some(self.terms.recurrence(any, variables))
    }
}
