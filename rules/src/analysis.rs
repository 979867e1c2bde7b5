//! The rules at work on one module.

use std::cmp::Reverse;
use std::sync::Arc;
use std::thread;

use rustc_hash::{FxHashMap, FxHashSet};
use shadelog_datalog::{
    Database, Diagnostic, Fact, Reason, RelationId, Rule, Scaffold, Symbol, Type, Value,
};
use shadelog_facts::{InputError, Module, Node, Relation, TooLarge};

use crate::solver::Solving;
use crate::story::{Narrator, value_in};
use crate::{Detail, Lint, Places, Rules, Selection, Severity, Story, contract, template};

/// One module's facts, and whatever has been derived from them so far.
pub struct Analysis<'r> {
    pub(crate) rules: &'r Rules,
    pub(crate) database: Database<'r>,
    pub(crate) narrator: Narrator,
    module: Arc<Module>,
    node: Type<'r>,
}

/// A row of a lint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding<'r> {
    /// The lint's name.
    pub lint: &'r str,
    /// The row's `severity` column, or else what the lint declares.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// A few words for under the place.
    pub label: Option<String>,
    /// The lint's advice. Its [`Story`] may have better.
    pub help: Option<String>,
    /// Where it points.
    pub at: Node,
    /// The row, whose story [`Analysis::story`] tells.
    pub fact: Fact,
}

impl<'r> Analysis<'r> {
    /// Takes the rows out of `module`, which was lowered for `selection`. Computes nothing yet.
    pub fn new(rules: &'r Rules, selection: &Selection, mut module: Module) -> Self {
        let program = rules.program();
        let left = rules.scaffolds().remove(&thread::current().id());
        let scaffold = left.unwrap_or_else(|| Scaffold::new(program));
        let mut database = Database::on(scaffold, program, module.facts.take_symbols());
        database.set_functors(Box::<Solving>::default());
        for (relation, cells) in module.facts.take_tables() {
            database.load(rules.id_of(relation), cells);
        }
        rules.load_inputs(selection, &mut database);
        let module = Arc::new(module);
        defer_model(rules, Arc::clone(&module), &mut database);
        Self {
            rules,
            database,
            narrator: Narrator::default(),
            module,
            node: contract::node_type(program),
        }
    }

    /// Ends the analysis, and leaves its memory to the next that these rules make.
    pub fn recycle(self) {
        let scaffold = self.database.dismantle();
        self.rules
            .scaffolds()
            .insert(thread::current().id(), scaffold);
    }

    /// The module, for its places and its suppressions. Its rows have moved to the database.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The rows, for symbols, costs and proofs.
    pub fn database(&self) -> &Database<'r> {
        &self.database
    }

    /// The rows, for limits, costs, queries and proofs.
    pub fn database_mut(&mut self) -> &mut Database<'r> {
        &mut self.database
    }

    /// The findings of `lint`, in order of node and message. Rows that agree on both are one.
    pub fn findings(&mut self, lint: Lint<'r>) -> Result<Vec<Finding<'r>>, Box<InputError>> {
        if !self.is_meant_for(lint) {
            return Ok(Vec::new());
        }
        self.compute(lint.id())?;
        let mut findings: Vec<_> = self
            .database
            .facts(lint.id())
            .filter_map(|fact| self.finding(lint, fact))
            .collect();
        if !findings.is_empty() && lint.relation().rules().any(|rule| wording(rule).is_some()) {
            for finding in &mut findings {
                self.reword(finding)?;
            }
        }
        findings.sort_by(|a, b| {
            (a.at, &a.message, Reverse(a.severity)).cmp(&(b.at, &b.message, Reverse(b.severity)))
        });
        findings.dedup_by(|later, first| (later.at, &later.message) == (first.at, &first.message));
        Ok(findings)
    }

    /// The notes and the help that the proof of `fact` holds.
    pub fn story(&mut self, fact: Fact, detail: Detail) -> Result<Story, Box<InputError>> {
        self.narrate(fact, detail)
            .map_err(|stopped| self.explain(*stopped))
    }

    /// Computes `relation`, and gives its facts with their cells.
    pub fn rows(
        &mut self,
        relation: RelationId,
    ) -> Result<impl ExactSizeIterator<Item = (Fact, &[u32])>, Box<InputError>> {
        self.compute(relation)?;
        Ok(self
            .database
            .facts(relation)
            .zip(self.database.rows(relation)))
    }

    /// For each of `nodes`, the name of the function that it stands in, if the facts tell.
    pub fn functions_around(&self, nodes: &[Node]) -> Vec<Option<&str>> {
        let second_of = |relation, firsts: FxHashSet<u32>| -> FxHashMap<u32, u32> {
            let rows = self.database.rows(self.rules.id_of(relation));
            let bounds = firsts.iter().min().zip(firsts.iter().max());
            let near = bounds.map_or(0..0, |(&least, &most)| least..most.saturating_add(1));
            let asked = rows.filter(|row| near.contains(&row[0]) && firsts.contains(&row[0]));
            asked.map(|row| (row[0], row[1])).collect()
        };
        if nodes.is_empty() {
            return Vec::new();
        }
        // A value of the model stands where its source does.
        let sources = nodes.iter().map(|&it| self.module.facts.anchor(it));
        let both = nodes.iter().copied().chain(sources.clone());
        let functions = second_of(Relation::InFunction, both.map(|it| it.0).collect());
        let names = second_of(Relation::Function, functions.values().copied().collect());
        let name = |node: Node| Some(self.symbol(*names.get(functions.get(&node.0)?)?));
        let either = |(&node, source)| name(node).or_else(|| name(source));
        nodes.iter().zip(sources).map(either).collect()
    }

    /// The text of a cell of a symbol column.
    pub fn symbol(&self, cell: u32) -> &str {
        self.database.symbols().text(Symbol(cell))
    }

    /// Whether cells of this type are nodes.
    pub fn is_node(&self, of: Type) -> bool {
        of.is_within(self.node)
    }

    fn compute(&mut self, relation: RelationId) -> Result<(), Box<InputError>> {
        self.database
            .compute(relation)
            .map_err(|stopped| self.explain(*stopped))
    }

    pub(crate) fn explain(&self, stopped: Diagnostic) -> Box<InputError> {
        Places::new(self.rules.program().sources())
            .error(stopped)
            .into()
    }

    /// `None` if the row's severity is "off".
    fn finding(&self, lint: Lint<'r>, fact: Fact) -> Option<Finding<'r>> {
        let cells = self.database.cells(fact);
        let column = |name: &str| {
            let mut columns = lint.relation().columns().zip(cells);
            columns
                .find(|(column, _)| column.name == name)
                .map(|(column, &cell)| (column.of, cell))
        };
        let severity = match column("severity").map(|(_, cell)| self.symbol(cell)) {
            Some("off") => return None,
            word => word
                .and_then(Severity::from_word)
                .unwrap_or_else(|| lint.severity()),
        };
        let text = |key| {
            lint.setting(key)
                .map(|template| self.fill(template, column))
        };
        let (message, label) = (text("message")?, text("label"));
        let help = lint.setting("help").map(|it| self.fill_help(it, column));
        Some(Finding {
            lint: lint.name(),
            severity,
            message,
            label,
            help,
            at: Node(cells[0]),
            fact,
        })
    }

    /// Gives `finding` the `@[message]` of the first rule that derives it, if that has one.
    fn reword(&mut self, finding: &mut Finding) -> Result<(), Box<InputError>> {
        let derivation = self.database.derive(finding.fact);
        let derivation = derivation.map_err(|stopped| self.explain(*stopped))?;
        if let Reason::Rule(id) = derivation.reason
            && let rule = self.rules.program().rule(id)
            && let Some(template) = wording(rule)
        {
            finding.message = self.fill(template, |name| value_in(rule, &derivation, name));
        }
        Ok(())
    }

    /// `template`, with words for the cell that `value` gives each placeholder.
    pub(crate) fn fill(
        &self,
        template: &str,
        value: impl Fn(&str) -> Option<(Type<'r>, u32)>,
    ) -> String {
        template::fill(template, |name, message| {
            message.extend(value(name).map(|(of, cell)| self.words(of, cell, |it| it.to_string())))
        })
    }

    /// A node's name or text, also within a term. Any other value is as `plain` gives it.
    pub(crate) fn words(&self, of: Type, cell: u32, plain: fn(Value) -> String) -> String {
        match self.database.value(of.primitive(), cell) {
            _ if self.is_node(of) => self.module.describe(Node(cell)),
            Value::Record(term) => term.shown(|of, cell| self.words(of, cell, |it| it.constant())),
            value => plain(value),
        }
    }
}

/// Has the model of `module` made when a rule first needs one of its relations.
fn defer_model<'r>(rules: &'r Rules, module: Arc<Module>, database: &mut Database<'r>) {
    let relations = Relation::of_model().iter().map(|&it| rules.id_of(it));
    database.defer(relations.collect(), move |symbols| {
        let mut model = module.model(symbols).map_err(|TooLarge(function)| {
            let name = module.describe(function.into());
            format!("the data flow of `{name}` is too large to follow")
        })?;
        let tables = model.take_tables();
        Ok(Vec::from_iter(
            tables.map(|(it, cells)| (rules.id_of(it), cells)),
        ))
    });
}

/// The text of a rule's `@[message]`.
fn wording(rule: Rule<'_>) -> Option<&str> {
    let annotation = rule.annotations().find(|it| it.key() == "message")?;
    Some(annotation.argument("")?.text)
}
