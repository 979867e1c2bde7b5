//! Checks rules and facts, and adds them to the program.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::alternatives::{Condition, Conjunction, alternatives};
use super::clause::{Clause, Draft, Fixed, Part};
use super::grounding::check_grounding;
use super::infer::infer;
use super::lower::Lowering;
use super::scope::Placed;
use super::{Checker, tidy};
use crate::program::*;
use crate::syntax::ast::{self, Atom, Item, Kind, Preamble, Term};
use crate::{Diagnostic, Layer, Level, Span, limits};

impl<'s> Checker<'s> {
    pub(super) fn check_rules(&mut self, items: &[Placed<'_, 's>]) {
        for placed in items {
            match self.enter(placed) {
                _ if self.is_exhausted() => break,
                Item::Rule(rule) => self.rule(rule),
                Item::Query(body) => self.query(body),
                _ => {}
            }
        }
        self.expand_inline();

        // Each relation's rules and facts lie together, in written order.
        let data = &mut self.program.data;
        self.rules.sort_by_key(|rule| rule.head);
        for rules in self.rules.chunk_by(|a, b| a.head == b.head) {
            data.relations.edit()[rules[0].head.index()].rules =
                data.rules.add(rules.iter().copied());
        }
        self.facts.sort_by_key(|(relation, _)| *relation);
        for facts in self.facts.chunk_by(|a, b| a.0 == b.0) {
            data.relations.edit()[facts[0].0.index()].facts =
                data.facts.add(facts.iter().map(|fact| fact.1));
        }
    }

    /// Whether so much is wrong, or too large, that checking stops.
    pub(super) fn is_exhausted(&self) -> bool {
        self.diagnostics.len() >= limits::DIAGNOSTICS || self.literals > limits::PROGRAM_LITERALS
    }

    pub(super) fn has_error_since(&self, count: usize) -> bool {
        self.diagnostics[count..]
            .iter()
            .rev()
            .any(|diagnostic| diagnostic.level == Level::Error)
    }

    fn rule(&mut self, rule: &ast::Rule<'s>) {
        let claim = |head: &Atom| self.preamble(rule.span.file, head.span.start);
        let preambles: Vec<_> = rule.heads.iter().map(claim).collect();
        let before = self.diagnostics.len();
        let bodies = match &rule.body {
            Some(body) => self.alternatives(body, rule.heads.len()),
            None => vec![Vec::new()],
        };
        for (head, preamble) in rule.heads.iter().zip(&preambles) {
            let stated = rule.body.is_none() && preamble.annotations.is_empty();
            if self.scope.overrides(head.name.text) || (stated && self.plain_fact(head)) {
                continue;
            }
            let (annotations, asks) = (self.annotations(preamble), self.asks(preamble));
            for body in &bodies {
                if let Some(clause) = self.clause(Some(head), body, &asks) {
                    let (span, annotations) = (rule.span, annotations.clone());
                    self.add(Draft {
                        clause,
                        span,
                        annotations,
                        stated,
                    });
                }
                tidy(&mut self.diagnostics, before);
                if self.is_exhausted() {
                    return;
                }
            }
        }
        if rule.body.is_some() && !self.has_error_since(before) {
            self.report_singletons(rule, &preambles);
        }
    }

    pub(super) fn alternatives<'a>(
        &mut self,
        body: &'a Term<'s>,
        heads: usize,
    ) -> Vec<Conjunction<'a, 's>> {
        let (alternatives, literals) = (limits::ALTERNATIVES, limits::LITERALS);
        let all = self::alternatives(body, false).filter(|all| all.len() * heads <= alternatives);
        all.unwrap_or_else(|| {
            let message = format!(
                "a rule may have {alternatives} alternatives of {literals} literals at most"
            );
            self.report(
                Diagnostic::error(body.span, message)
                    .help("move a part of it into a relation of its own"),
            );
            Vec::new()
        })
    }

    pub(super) fn clause(
        &mut self,
        head: Option<&Atom<'s>>,
        body: &[Condition<'_, 's>],
        asks: &[(usize, &Atom<'s>)],
    ) -> Option<Clause<'s>> {
        let before = self.diagnostics.len();
        self.literals += body.len() + 1;
        if self.literals > limits::PROGRAM_LITERALS {
            let span = head
                .map(|head| head.span)
                .or(body.first().map(|first| first.span));
            self.error(
                span.unwrap_or_default(),
                format!(
                    "a program may have {} literals at most",
                    limits::PROGRAM_LITERALS
                ),
            );
            return None;
        }
        let mut clause = Lowering::lower(self, head, body, asks)?;
        if let Some((atom, part)) = head.zip(clause.head.as_ref()) {
            self.check_ownership(atom, part.relation);
        }
        infer(self, &mut clause);
        let is_inline = |part: &Part| part.relation().is_some_and(|it| self.inline.contains(&it));
        if self.inline.is_empty() || !clause.parts().into_iter().any(is_inline) {
            check_grounding(&clause, &mut self.diagnostics);
        }
        (!self.has_error_since(before)).then_some(clause)
    }

    /// The variables of `head` that get their values from its readers.
    pub(super) fn given_names(&mut self, head: &Atom<'s>) -> FxHashSet<&'s str> {
        let relation = self
            .relations
            .resolve(head.name, &self.scope, &mut Vec::new());
        let given = relation.map_or(0, |it| self.program.data.relations[it].given.bits());
        let mut names = FxHashSet::default();
        let columns = head.arguments.iter().zip(0..u64::BITS);
        for (argument, _) in columns.filter(|(_, column)| given >> column & 1 == 1) {
            argument.variables(false, &mut |name| _ = names.insert(name.text));
        }
        names
    }

    pub(super) fn add(&mut self, draft: Draft<'s>) {
        if self.inline.is_empty() {
            self.settle(draft);
        } else {
            self.drafts.push(draft);
        }
    }

    fn check_ownership(&mut self, head: &Atom, relation: RelationId) {
        let writer = self.program.data.files[head.span.file].layer;
        let is_built_in = self.program.relation(relation).layer() == Layer::BuiltIn;
        if relation.index() < self.inherited || (is_built_in && writer != Layer::BuiltIn) {
            let message = format!(
                "`{}` is built in, so your rules cannot add to it",
                head.name.text
            );
            self.report(
                Diagnostic::error(head.name.span, message)
                    .help("declare a relation of your own with `.decl`"),
            );
        }
    }

    /// Adds a fact of numbers and strings, of which files hold very many, without making a clause
    /// of it. Says whether `atom` is one.
    fn plain_fact(&mut self, atom: &Atom) -> bool {
        let relation = self
            .relations
            .resolve(atom.name, &self.scope, &mut Vec::new());
        let Some(relation) = relation
            .map(RelationId)
            .filter(|it| !self.inline.contains(it))
        else {
            return false;
        };
        let columns = self.program.data.relations[relation.0].columns;
        let is_plain = |term: &Term| matches!(term.kind, Kind::Number(_) | Kind::String(_));
        if atom.arguments.len() != columns.len() || !atom.arguments.iter().all(is_plain) {
            return false;
        }
        self.check_ownership(atom, relation);
        let cell = |(term, column): (&Term, u32)| {
            self.plain_cell(term, self.program.data.columns[column].like)
        };
        let cells: Vec<_> = atom
            .arguments
            .iter()
            .zip(columns.indices())
            .filter_map(cell)
            .collect();
        let (span, cells) = (atom.span, self.program.data.cells.add(cells));
        self.facts.push((relation, FactData { span, cells }));
        true
    }

    fn plain_cell(&mut self, term: &Term, of: TypeId) -> Option<u32> {
        let (span, primitive) = (term.span, self.program.data.types[of.0].primitive);
        match &term.kind {
            Kind::String(text) => {
                if let Some(warning) = self.unlisted(text, of, span) {
                    self.report(warning);
                }
                let (primitive, cell) = (Primitive::Symbol, self.program.symbols.intern(text).0);
                self.constant_fits(Fixed::Value(Constant { primitive, cell }), of, span)
                    .then_some(cell)
            }
            &Kind::Number(numeral) if self.constant_fits(Fixed::Numeral(numeral), of, span) => {
                numeral
                    .cell(primitive, span)
                    .map_err(|error| self.report(*error))
                    .ok()
            }
            _ => None,
        }
    }

    fn asks<'a>(&mut self, preamble: &'a Preamble<'s>) -> Vec<(usize, &'a Atom<'s>)> {
        let mut asks = Vec::new();
        for (position, ask) in preamble
            .annotations
            .iter()
            .enumerate()
            .filter(|(_, a)| a.key.text == "ask")
        {
            match ask.arguments.as_deref() {
                Some(
                    [
                        Term {
                            kind: Kind::Atom(atom),
                            ..
                        },
                    ],
                ) => asks.push((position, atom)),
                _ => self.error(ask.span, "expected `@[ask(relation(…))]`"),
            }
        }
        asks
    }

    pub(super) fn store(
        &mut self,
        clause: Clause,
        span: Span,
        mut annotations: Vec<AnnotationData>,
    ) {
        let Some(head) = &clause.head else { return };
        let variable = |variable: &super::clause::Variable| VariableData {
            name: if variable.outermost {
                self.program.add_text(variable.name)
            } else {
                Text::default()
            },
            of: variable
                .inferred
                .as_ref()
                .map_or(Primitive::Number.into(), |inferred| inferred.of),
        };
        let variables: Vec<_> = clause.variables.iter().map(variable).collect();
        let data = &mut self.program.data;
        for (position, atom) in &clause.asks {
            annotations[*position].asked = Part::store(std::slice::from_ref(atom), data);
        }
        self.rules.push(RuleData {
            span,
            head: head.relation,
            arguments: head.store_operands(data),
            body: Part::store(&clause.body, data),
            written: clause.written as u32,
            variables: data.variables.add(variables),
            annotations: data.annotations.add(annotations),
            needs: Default::default(),
            gates: List::default(),
            consults: List::default(),
            plan: List::default(),
            distinct: false.into(),
            requests: List::default(),
        });
    }

    fn report_singletons(&mut self, rule: &ast::Rule<'s>, preambles: &[Rc<Preamble>]) {
        let mut uses: FxHashMap<&str, (usize, Span)> = FxHashMap::default();
        for term in rule
            .heads
            .iter()
            .flat_map(|head| &head.arguments)
            .chain(&rule.body)
        {
            term.variables(true, &mut |name| {
                uses.entry(name.text).or_insert((0, name.span)).0 += 1
            });
        }
        let mut mention = |name: &str| {
            uses.get_mut(name)
                .into_iter()
                .for_each(|(count, _)| *count += 1)
        };
        let annotations = preambles.iter().flat_map(|preamble| &preamble.annotations);
        for term in annotations.flat_map(|annotation| annotation.arguments.iter().flatten()) {
            match &term.kind {
                Kind::String(text) => text.split(['{', '}']).for_each(&mut mention),
                _ => term.variables(true, &mut |name| mention(name.text)),
            }
        }
        for (name, (count, span)) in uses {
            if count == 1 && !name.starts_with('_') {
                let warning = Diagnostic::warning(span, format!("`{name}` is used only once"));
                self.report(warning.help(format!("write `_` or `_{name}` if any value will do")));
            }
        }
    }
}
