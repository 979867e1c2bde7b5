//! Demand changes no row, no rule of a proof, and no answer to "why not".

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use shadelog_datalog::{
    Database, Fact, Layer, Pattern, Program, Reason, RelationId, Source, extend,
};

use crate::generate::{self, Random};
use crate::model::Model;

const SEEDS: u64 = 1000;

#[test]
fn demand_changes_no_result() {
    let mut spared = 0;
    for seed in 0..SEEDS {
        let mut random = Random::new(seed);
        let mut model = generate::model(&mut random);
        generate::shuffle(&mut model, &mut random);
        // Rows from outside have a relation computed whole.
        let derived = model.relations.iter_mut().filter(|it| it.level > 0);
        derived
            .filter(|_| seed % 8 > 0)
            .for_each(|it| it.given.clear());

        let text = annotate(&model, &mut random);
        let whole = program(&[&model.to_string()]);
        let partial = match seed % 2 {
            0 => program(&[&text]),
            _ => program(&layers(&model, &text).each_ref().map(String::as_str)),
        };
        let (mut whole, mut partial) = (database(&whole, &model), database(&partial, &model));
        crate::large::vary(&mut partial, &mut Random::new(seed));
        let mut held = Vec::new();
        for _ in 0..12 {
            let name = format!("r{}", random.below(model.relations.len()));
            let pattern = pattern(&mut whole, &name, &mut random);
            let expected = observe(&mut whole, &pattern, &mut Vec::new());
            let seen = observe(&mut partial, &pattern, &mut held);
            assert_eq!(seen, expected, "seed {seed}, {pattern} in\n{text}");
            let size = |database: &Database| database.rows(id(database, &name)).len();
            spared += usize::from(size(&partial) < size(&whole));
        }
        for (fact, words) in held {
            assert_eq!(show(&partial, fact), words, "seed {seed} of\n{text}");
        }
    }
    assert!(spared > 100, "demand spared rows only {spared} times");
}

/// The text of `model`, with most relations on demand in some modes.
fn annotate(model: &Model, random: &mut Random) -> String {
    let mut text = model.to_string();
    for (index, relation) in model.relations.iter().enumerate() {
        let mut annotations = String::new();
        for _ in 0..random.below(4) {
            let columns = (0..relation.arity).filter(|_| random.below(2) == 0);
            let columns: Vec<_> = columns.map(|column| format!("c{column}")).collect();
            _ = write!(annotations, "@[demand({})] ", columns.join(", "));
        }
        let declaration = format!(".decl r{index}(");
        text = text.replace(&declaration, &(annotations + &declaration));
    }
    text
}

/// The lines of `text`, with those of the top level apart, to be compiled on top of the others.
fn layers(model: &Model, text: &str) -> [String; 2] {
    let mut layers = [String::new(), String::new()];
    let top = model.relations.iter().map(|it| it.level).max();
    for line in text.lines() {
        let subject = line.split_once(".decl ").map_or(line, |(_, rest)| rest);
        let is_top = model.relations.iter().enumerate().any(|(index, relation)| {
            Some(relation.level) == top && subject.starts_with(&format!("r{index}("))
        });
        _ = writeln!(layers[usize::from(is_top)], "{line}");
    }
    layers
}

fn program(layers: &[&str]) -> Program {
    layers.iter().fold(Program::default(), |base, text| {
        let (name, layer) = ("random.dl", Layer::User);
        let compiled = extend(&base, &[Source { name, text, layer }], |_| Vec::new());
        (compiled.program).unwrap_or_else(|| panic!("{text}\n{:#?}", compiled.diagnostics))
    })
}

fn database<'p>(program: &'p Program, model: &Model) -> Database<'p> {
    let mut database = Database::new(program);
    for (index, relation) in model.relations.iter().enumerate() {
        let cells = relation.given.iter().flatten().map(|&cell| cell as u32);
        database.load(id(&database, &format!("r{index}")), cells.collect());
    }
    database
}

fn id(database: &Database, name: &str) -> RelationId {
    database.program().relation_named(name).unwrap().id()
}

/// A pattern that mostly matches a row.
fn pattern(whole: &mut Database, name: &str, random: &mut Random) -> String {
    let relation = id(whole, name);
    whole.compute(relation).unwrap();
    let facts: Vec<_> = whole.facts(relation).collect();
    let mut cells = vec![String::from("_"); whole.program().relation(relation).columns().len()];
    if let Some(&fact) = facts.get(random.below(facts.len().max(1))) {
        for (column, cell) in cells.iter_mut().enumerate() {
            let other = facts[random.below(facts.len())];
            let fact = if random.below(4) == 0 { other } else { fact };
            let value = whole.values(fact).nth(column).unwrap().to_string();
            *cell = if random.below(4) == 0 {
                "_".into()
            } else {
                value
            };
        }
    }
    format!("{name}({})", cells.join(", "))
}

/// The rows that match, each with the rule that proves it, or else how far each rule gets.
fn observe(
    database: &mut Database,
    text: &str,
    held: &mut Vec<(Fact, String)>,
) -> BTreeSet<String> {
    let (program, pattern) = (database.program(), Pattern::parse(text, database).unwrap());
    let facts = database.matching(&pattern).unwrap();
    if facts.is_empty() {
        let attempts = database.why_not(&pattern).unwrap().into_iter();
        let words = |span| program.text(span);
        return attempts
            .map(|it| {
                let held: Vec<_> = it.held.into_iter().map(words).collect();
                format!("{held:?}, but not {:?}", it.failed.map(words))
            })
            .collect();
    }
    let mut proved = HashMap::new();
    let mut lines = BTreeSet::new();
    for fact in facts {
        held.push((fact, show(database, fact)));
        prove(database, fact, &mut proved);
        let reason = match database.derive(fact).unwrap().reason {
            Reason::Rule(rule) => program.text(program.rule(rule).span()),
            _ => "",
        };
        // Which pairs of an `eqrel` come of its rules depends on the order of rows.
        let declaration = program.relation(fact.relation).span();
        let rest = &program.source(declaration.file).text[declaration.end as usize..];
        let is_ordered = !rest.lines().next().unwrap().contains("eqrel");
        lines.insert(format!(
            "{} by {:?}",
            show(database, fact),
            is_ordered.then_some(reason)
        ));
    }
    lines
}

/// Follows the proof of `fact` to its end, through declared relations.
fn prove(database: &mut Database, fact: Fact, proved: &mut HashMap<Fact, bool>) {
    if let Some(&is_done) = proved.get(&fact) {
        return assert!(is_done, "the proof of {} is a circle", show(database, fact));
    }
    proved.insert(fact, false);
    assert!(show(database, fact).starts_with('r'));
    for premise in database.derive(fact).unwrap().premises {
        prove(database, premise, proved);
    }
    proved.insert(fact, true);
}

fn show(database: &Database, fact: Fact) -> String {
    let values: Vec<_> = database.values(fact).map(|it| it.to_string()).collect();
    let name = database.program().relation(fact.relation).name();
    format!("{name}({})", values.join(", "))
}
