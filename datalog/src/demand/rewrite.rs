//! Adds the relations of keys, and the rules that find and answer them.

use rustc_hash::FxHashMap;

use super::calls::{Call, atoms, calls};
use super::closure::Closure;
use super::data::{Columns, Extent, Mode, Request, select};
use super::given::check_calls;
use crate::operator::Operator;
use crate::program::{
    List, Literal, LiteralKind, Operand, RelationData, RelationId, RuleData, RuleId,
};
use crate::{Diagnostic, Program, limits};

/// An added rule that runs in rounds. See [`Firing`](super::Firing).
#[derive(Clone, Copy)]
pub(super) struct Job {
    pub rule: RuleId,
    pub serves: RuleId,
    pub passes_to: Option<RelationId>,
}

/// What a stratum's [`Schedule`](super::Schedule) is made from.
#[derive(Default)]
pub(super) struct Jobs {
    pub asking: Vec<Job>,
    pub answering: Vec<Job>,
}

type Outcome<T> = Result<T, Box<Diagnostic>>;

pub(super) struct Rewriter<'p> {
    pub program: &'p mut Program,
    /// The relation of keys for each mode, with no columns for all rows.
    keys: FxHashMap<(RelationId, u64), RelationId>,
    /// The modes of the stratum at hand, in the order that they came to be needed.
    needed: Vec<(RelationId, Mode)>,
    literals_before: usize,
}

impl<'p> Rewriter<'p> {
    pub fn new(program: &'p mut Program) -> Self {
        Self {
            keys: FxHashMap::default(),
            needed: Vec::new(),
            literals_before: program.data.literals.len(),
            program,
        }
    }

    /// Gives the rules of a stratum that is computed whole their requests.
    pub fn whole(&mut self, members: &[RelationId]) -> Outcome<Jobs> {
        let mut jobs = Jobs::default();
        for id in members
            .iter()
            .flat_map(|&it| self.rules(it))
            .collect::<Vec<_>>()
        {
            let rule = self.program.data.rules[id.0];
            let mut calls = calls(&self.program.data, &rule, 0);
            check_calls(self.program, &calls)?;
            calls.retain(|call| call.columns != 0);
            let mut once = Vec::new();
            for call in &calls {
                let request = self.request(&rule, None, call, call.columns)?;
                if self.is_recursive(&rule, &call.before) {
                    jobs.asking.push(Job {
                        rule: request.rule,
                        serves: id,
                        passes_to: Some(request.keys),
                    });
                } else {
                    once.push(request);
                    for &columns in &call.rivals {
                        let rival = self.request(&rule, None, call, columns)?;
                        let is_rival = true.into();
                        once.push(Request { is_rival, ..rival });
                    }
                }
            }
            if !calls.is_empty() {
                let data = &mut self.program.data;
                data.rules.edit()[id.index()].requests = data.requests.add(once);
                self.wait_for_all_but(id, &calls);
            }
        }
        Ok(jobs)
    }

    /// Rewrites a stratum whose `members` declare these `modes`.
    pub fn on_demand(
        &mut self,
        stratum: usize,
        members: &[RelationId],
        modes: &[Vec<u64>],
    ) -> Outcome<Jobs> {
        let everything = self.add_keys(members[0], 0, stratum as u32);
        for (&member, modes) in members.iter().zip(modes) {
            self.keys.insert((member, 0), everything);
            if !self.program.data.relations[member.0].is_given() {
                self.needed.push((member, Mode::new(0, everything)));
            }
            let mode = |&columns: &u64| Mode::new(columns, self.keys_of(member, columns));
            let modes: Vec<_> = modes.iter().map(mode).collect();
            let data = &mut self.program.data;
            let relation = &mut data.relations.edit()[member.index()];
            (relation.extent, relation.modes) = (Extent::OnDemand, data.modes.add(modes));
        }

        let (mut jobs, mut done) = (Jobs::default(), 0);
        while let Some(&(member, mode)) = self.needed.get(done) {
            let closure = Closure::of(&self.program.data, member).filter(|_| members.len() == 1);
            let spare = closure.map(|closure| closure.spare(mode.columns()));
            for rule in self.rules(member).filter(|&rule| Some(rule) != spare) {
                self.answer(rule, mode, &mut jobs)?;
            }
            done += 1;
        }
        // From now on the written rules only prove rows, whose requests have been made.
        for rule in members
            .iter()
            .flat_map(|&it| self.rules(it))
            .collect::<Vec<_>>()
        {
            let calls = calls(&self.program.data, &self.program.data.rules[rule.0], 0);
            self.wait_for_all_but(rule, &calls);
        }
        let others = self.needed.drain(..).map(|(_, mode)| mode.keys);
        let keys = std::iter::once(everything).chain(others.filter(|&keys| keys != everything));
        let data = &mut self.program.data;
        data.strata.edit()[stratum].demand.keys = data.relation_ids.add(keys);
        Ok(jobs)
    }

    /// Adds the copy of a rule that answers the keys of `mode`, and what it asks in turn.
    fn answer(&mut self, written: RuleId, mode: Mode, jobs: &mut Jobs) -> Outcome<()> {
        let rule = self.program.data.rules[written.0];
        let guard = Literal {
            kind: LiteralKind::Atom,
            operator: Operator::Equal,
            relation: mode.keys,
            operands: self.key(mode.columns(), rule.arguments),
            body: List::default(),
            span: rule.span,
        };
        let mut body = self.program.data.literals[rule.body].to_vec();
        body.insert(rule.written as usize, guard);
        let written = rule.written + 1;
        let copy = self.add_rule(RuleData { written, ..rule }, body)?;
        let job = |rule, passes_to| Job {
            rule,
            serves: copy,
            passes_to,
        };

        let mut calls = calls(&self.program.data, &rule, mode.columns());
        check_calls(self.program, &calls)?;
        let mut requests = Vec::new();
        for call in &calls {
            let atom = self.program.data.literals[call.literal];
            if !self.is_recursive(&rule, &[atom]) {
                if call.columns != 0 {
                    let request = self.request(&rule, Some(guard), call, call.columns)?;
                    let reads_rows = self.is_recursive(&rule, &call.before);
                    requests.push((job(request.rule, Some(request.keys)), reads_rows));
                }
            } else if mode.columns() != 0 && !self.repeats(guard, call) {
                // Keys are all found before any is answered, so these requests cannot wait. Rows
                // are not, so the requests that read them must keep up with the answers too.
                for (request, reads_rows) in requests.drain(..) {
                    jobs.asking.push(request);
                    jobs.answering.extend(reads_rows.then_some(request));
                }
                let keys = self.keys_of(atom.relation, call.columns);
                let finder = self.add_finder(&rule, keys, Some(guard), call, call.columns)?;
                jobs.asking.push(job(finder, None));
            }
        }
        jobs.answering.extend(requests.iter().map(|it| it.0));
        jobs.answering.push(job(copy, None));

        calls.retain(|call| call.columns != 0);
        let waits = self.waits(&rule, &calls);
        let copy = &mut self.program.data.rules.edit()[copy.index()];
        (copy.gates, copy.consults) = waits;
        Ok(())
    }

    /// Whether `call` asks for just the key that is being answered.
    fn repeats(&self, guard: Literal, call: &Call) -> bool {
        let data = &self.program.data;
        let atom = &data.literals[call.literal];
        let key = select(call.columns, &data.operands[atom.operands]);
        self.keys.get(&(atom.relation, call.columns)) == Some(&guard.relation)
            && key.eq(data.operands[guard.operands].iter().copied())
    }

    /// Adds the rule that finds the keys of a call to a lower stratum.
    fn request(
        &mut self,
        of: &RuleData,
        guard: Option<Literal>,
        call: &Call,
        columns: u64,
    ) -> Outcome<Request> {
        let data = &self.program.data;
        let relation = data.literals[call.literal].relation;
        let mut modes = data.modes[data.relations[relation.0].modes].iter();
        let mode = modes.find(|mode| mode.columns() == columns);
        let keys = mode.expect("a lower stratum is asked as declared").keys;
        // A rule is planned for the stratum of its head, so the keys go there first.
        let found = self.add_keys(relation, columns, data.relations[of.head.0].stratum);
        let rule = self.add_finder(of, found, guard, call, columns)?;
        Ok(Request {
            rule,
            keys,
            is_rival: false.into(),
        })
    }

    fn add_finder(
        &mut self,
        of: &RuleData,
        head: RelationId,
        guard: Option<Literal>,
        call: &Call,
        columns: u64,
    ) -> Outcome<RuleId> {
        let atom = self.program.data.literals[call.literal];
        let body: Vec<_> = call.before.iter().copied().chain(guard).collect();
        let finder = RuleData {
            head,
            arguments: self.key(columns, atom.operands),
            written: body.len() as u32,
            ..*of
        };
        self.add_rule(finder, body)
    }

    fn add_rule(&mut self, rule: RuleData, body: Vec<Literal>) -> Outcome<RuleId> {
        let data = &mut self.program.data;
        if data.literals.len() - self.literals_before > limits::PROGRAM_LITERALS {
            let error = Diagnostic::error(rule.span, "the program is too large to plan");
            return Err(error.help("split its longest rules").into());
        }
        let added = data.rules.add([RuleData {
            body: data.literals.add(body),
            annotations: List::default(),
            ..rule
        }]);
        Ok(RuleId(added.indices().start))
    }

    /// The keys of a mode of the stratum at hand.
    fn keys_of(&mut self, member: RelationId, columns: u64) -> RelationId {
        if let Some(&keys) = self.keys.get(&(member, columns)) {
            return keys;
        }
        let stratum = self.program.data.relations[member.0].stratum;
        let keys = self.add_keys(member, columns, stratum);
        self.keys.insert((member, columns), keys);
        self.needed.push((member, Mode::new(columns, keys)));
        keys
    }

    fn add_keys(&mut self, of: RelationId, columns: u64, stratum: u32) -> RelationId {
        let name = format!("demand for {}", self.program.relation(of).name());
        let name = self.program.add_text(&name);
        let data = &mut self.program.data;
        let of = data.relations[of.0];
        let columns: Vec<_> = select(columns, &data.columns[of.columns]).collect();
        let added = data.relations.add([RelationData {
            name,
            stratum,
            extent: Extent::Keys,
            given: Columns::new(if of.is_given() { u64::MAX } else { 0 }),
            ..RelationData::new(of.span, data.columns.add(columns))
        }]);
        RelationId(added.indices().start)
    }

    fn key(&mut self, columns: u64, operands: List<Operand>) -> List<Operand> {
        let pool = &mut self.program.data.operands;
        let key: Vec<_> = select(columns, &pool[operands]).collect();
        pool.add(key)
    }

    fn wait_for_all_but(&mut self, rule: RuleId, served: &[Call]) {
        let waits = self.waits(&{ self.program.data.rules[rule.0] }, served);
        let rule = &mut self.program.data.rules.edit()[rule.index()];
        (rule.gates, rule.consults) = waits;
    }

    /// The gates of `rule` and what it consults, once the `served` atoms need not be complete.
    fn waits(&mut self, rule: &RuleData, served: &[Call]) -> (List<RelationId>, List<RelationId>) {
        let data = &mut self.program.data;
        let (mut gates, mut consults) = (Vec::new(), Vec::new());
        for id in atoms(data, rule.body) {
            let atom = data.literals[id];
            let is_lower =
                data.relations[atom.relation.0].stratum != data.relations[rule.head.0].stratum;
            if is_lower && served.iter().all(|call| call.literal != id) {
                let is_gate = atom.kind == LiteralKind::Atom && rule.body.indices().contains(&id);
                if is_gate { &mut gates } else { &mut consults }.push(atom.relation);
            }
        }
        (
            data.relation_ids.add(gates),
            data.relation_ids.add(consults),
        )
    }

    /// Whether one of `literals` reads the stratum of `rule`.
    fn is_recursive(&self, rule: &RuleData, literals: &[Literal]) -> bool {
        let stratum = |relation: RelationId| self.program.data.relations[relation.0].stratum;
        let mut atoms = literals.iter().filter(|it| it.kind == LiteralKind::Atom);
        atoms.any(|atom| stratum(atom.relation) == stratum(rule.head))
    }

    fn rules(&self, relation: RelationId) -> impl Iterator<Item = RuleId> + use<> {
        let rules = self.program.data.relations[relation.0].rules;
        rules.indices().map(RuleId)
    }
}
