//! Finds what a rule asks of the relations on demand that it reads.
//!
//! Its literals are put in an order, and each such atom asks for the values that those before it
//! give. Leaving a literal out only asks for more, so whatever is doubtful is left out.

use super::data::{Extent, select};
use crate::operator::Operator;
use crate::program::{Data, List, Literal, LiteralKind, Operand, RelationId, RuleData};

/// An atom of a relation on demand.
pub(super) struct Call {
    /// The atom's place among the program's literals.
    pub literal: u32,
    /// The columns by which it asks. With none, it needs every row.
    pub columns: u64,
    /// Other columns of the same types that would do as well, such as the other end of a path.
    pub rivals: Vec<u64>,
    /// What gives them their values, beside the guard.
    pub before: Vec<Literal>,
}

/// The calls of `rule`, in order, when its head is asked for by the `given` columns.
pub(super) fn calls(data: &Data, rule: &RuleData, given: u64) -> Vec<Call> {
    let mut walk = Walk {
        data,
        is_guarded: given != 0,
        stratum: data.relations[rule.head.0].stratum,
        known: vec![Known::No; rule.variables.len()],
        before: Vec::new(),
        calls: Vec::new(),
    };
    // The rules of a given relation compute with its keys, and see to it themselves that those end.
    let keys = match data.relations[rule.head.0].is_given() {
        true => Known::Found,
        false => Known::Asked,
    };
    walk.learn(select(given, &data.operands[rule.arguments]), keys);
    walk.body(rule.body);
    walk.calls
}

/// Where a variable's values come from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    No,
    /// From the keys alone. Computing with these could make new keys for ever.
    Asked,
    /// From rows, of which there are no more than without demand.
    Found,
}

/// The least comes next, and then the first written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    /// It can only narrow what is asked.
    Filter,
    InOrder,
    /// It has nothing to do with the keys yet.
    Unrelated,
    /// It would ask for every row.
    Unbound,
}

struct Walk<'d> {
    data: &'d Data,
    is_guarded: bool,
    stratum: u32,
    known: Vec<Known>,
    before: Vec<Literal>,
    calls: Vec<Call>,
}

impl<'d> Walk<'d> {
    fn body(&mut self, body: List<Literal>) {
        let mut left: Vec<_> = body.indices().collect();
        loop {
            let turn = |&id: &u32| Some((self.turn(&self.data.literals[id])?, id));
            let Some((_, id)) = left.iter().filter_map(turn).min() else {
                break;
            };
            left.retain(|&other| other != id);
            self.visit(id);
            self.place(self.data.literals[id]);
        }
        left.into_iter().for_each(|id| self.visit(id));
    }

    /// Notes the calls that the literal makes.
    fn visit(&mut self, id: u32) {
        let literal = &self.data.literals[id];
        if literal.kind == LiteralKind::Aggregate {
            let (known, placed) = (self.known.clone(), self.before.len());
            self.body(literal.body);
            self.known = known;
            self.before.truncate(placed);
        } else if self.is_call(literal) {
            let columns = self.mode(literal);
            let declared = &self.data.columns[self.data.relations[literal.relation.0].columns];
            let types = |columns| select(columns, declared).map(|column| column.of);
            let others = self.modes(literal).filter(|&other| other != columns);
            self.calls.push(Call {
                literal: id,
                columns,
                rivals: others
                    .filter(|&other| types(other).eq(types(columns)))
                    .collect(),
                before: self.before.clone(),
            });
        }
    }

    fn place(&mut self, literal: Literal) {
        let operands = self.operands(&literal).iter().copied();
        match literal.kind {
            _ if is_equation(&literal) => {
                let best = operands.clone().map(|it| self.known(it)).max();
                self.learn(operands, best.unwrap_or(Known::No));
            }
            LiteralKind::Atom => self.learn(operands, Known::Found),
            // A term has only so many parts, so those of a key can be keys.
            LiteralKind::Compute if !self.can_compute(&literal) => {
                let whole = self.known(self.operands(&literal)[0]);
                self.learn(operands, whole)
            }
            LiteralKind::Compute | LiteralKind::Aggregate => {
                self.learn(operands.take(1), Known::Found)
            }
            LiteralKind::Negation | LiteralKind::Test => {}
        }
        self.before.push(literal);
    }

    /// `None` if the literal lacks a value that it needs.
    fn turn(&self, literal: &Literal) -> Option<Turn> {
        let operands = self.operands(literal);
        let all = |from: usize, least| {
            let mut inputs = operands[from..].iter().filter(|&&it| it != Operand::ANY);
            inputs.all(|&operand| self.known(operand) >= least)
        };
        let joining = |columns| match !self.is_guarded || self.follows(columns, operands) {
            true => Turn::InOrder,
            false => Turn::Unrelated,
        };
        match literal.kind {
            _ if self.can_fail(literal) => None,
            _ if is_equation(literal) => {
                let is_known = |&operand: &Operand| self.known(operand) > Known::No;
                operands.iter().any(is_known).then_some(Turn::Filter)
            }
            LiteralKind::Atom if self.is_call(literal) => Some(match self.mode(literal) {
                0 => Turn::Unbound,
                columns => joining(columns),
            }),
            LiteralKind::Atom if all(0, Known::Asked) => Some(Turn::Filter),
            LiteralKind::Atom => Some(joining(u64::MAX)),
            LiteralKind::Negation if self.is_call(literal) => {
                all(0, Known::Asked).then_some(Turn::InOrder)
            }
            LiteralKind::Negation | LiteralKind::Test => {
                all(0, Known::Asked).then_some(Turn::Filter)
            }
            LiteralKind::Compute => {
                let unpacks =
                    literal.operator == Operator::Record && self.known(operands[0]) > Known::No;
                (unpacks || self.can_compute(literal)).then_some(Turn::Filter)
            }
            LiteralKind::Aggregate => all(2, Known::Found).then_some(Turn::InOrder),
        }
    }

    fn can_compute(&self, literal: &Literal) -> bool {
        let mut inputs = self.operands(literal)[1..].iter();
        inputs.all(|&input| self.known(input) == Known::Found)
    }

    /// The columns by which `atom` would ask now.
    fn mode(&self, atom: &Literal) -> u64 {
        let (operands, relation) = (self.operands(atom), &self.data.relations[atom.relation.0]);
        // A recursion is on demand as a whole, so a member that declares nothing takes any column.
        let is_implied = relation.modes.is_empty() && relation.stratum == self.stratum;
        let implied =
            (0..operands.len()).filter(|&it| is_implied && self.known(operands[it]) > Known::No);
        let implied = implied.map(|column| 1 << column);
        let implied = implied.min_by_key(|&columns| !self.follows(columns, operands));
        self.modes(atom).next().or(implied).unwrap_or(0)
    }

    /// The declared modes whose columns `atom` has values for.
    fn modes(&self, atom: &Literal) -> impl Iterator<Item = u64> {
        let (operands, relation) = (self.operands(atom), &self.data.relations[atom.relation.0]);
        let declared = self.data.modes[relation.modes]
            .iter()
            .map(|it| it.columns());
        declared.filter(|&columns| select(columns, operands).all(|it| self.known(it) > Known::No))
    }

    /// Whether one of these columns holds a variable with a value.
    fn follows(&self, columns: u64, operands: &[Operand]) -> bool {
        let mut variables = select(columns, operands).filter_map(Operand::variable);
        variables.any(|variable| self.known[variable] > Known::No)
    }

    /// Whether it could stop the run, for values that a literal after it would have turned away.
    fn can_fail(&self, literal: &Literal) -> bool {
        let divisor = self.operands(literal).get(2).and_then(|it| it.constant());
        let is_safe = divisor.is_some_and(|constant| self.data.constants[constant].cell != 0);
        let mut inner = self.data.literals[literal.body].iter();
        literal.operator.can_fail() && !is_safe || inner.any(|inner| self.can_fail(inner))
    }

    fn is_call(&self, literal: &Literal) -> bool {
        read_by(literal).is_some_and(|it| self.data.relations[it.0].extent == Extent::OnDemand)
    }

    fn known(&self, operand: Operand) -> Known {
        match operand.variable() {
            Some(variable) => self.known[variable],
            None if operand == Operand::ANY => Known::No,
            None => Known::Found,
        }
    }

    fn learn(&mut self, operands: impl Iterator<Item = Operand>, how: Known) {
        for variable in operands.filter_map(Operand::variable) {
            self.known[variable] = self.known[variable].max(how);
        }
    }

    fn operands(&self, literal: &Literal) -> &'d [Operand] {
        &self.data.operands[literal.operands]
    }
}

fn is_equation(literal: &Literal) -> bool {
    matches!(
        (literal.kind, literal.operator),
        (LiteralKind::Test, Operator::Equal) | (_, Operator::Cast)
    )
}

fn read_by(literal: &Literal) -> Option<RelationId> {
    matches!(literal.kind, LiteralKind::Atom | LiteralKind::Negation).then_some(literal.relation)
}

/// The places of the atoms of `body`, with those that are negated or aggregated.
pub(crate) fn atoms(data: &Data, body: List<Literal>) -> Vec<u32> {
    let within = |id: u32| match read_by(&data.literals[id]) {
        Some(_) => vec![id],
        None => atoms(data, data.literals[id].body),
    };
    body.indices().flat_map(within).collect()
}
