//! Random programs give the rows that a naive evaluator gives, whatever the order of their bodies
//! and facts, and every step of their proofs can be checked.

mod demand;
mod generate;
mod large;
mod model;
mod naive;
mod typed;

use std::collections::{BTreeSet, HashMap, HashSet};

use generate::Random;
use model::{Literal, Model};
use naive::{Bindings, Rows};
use shadelog_datalog::{
    Closure, Database, Derivation, Fact, Layer, Pattern, Reason, Source, compile,
};

const SEEDS: u64 = 300;

#[test]
fn rows_and_proofs_agree_with_a_naive_evaluator() {
    let mut reasons = HashMap::<_, usize>::new();
    for seed in 0..SEEDS {
        let mut random = Random::new(seed);
        let mut model = generate::model(&mut random);
        let expected = naive::evaluate(&model);
        for _ in 0..3 {
            for derivation in check(&model, &expected, &mut random) {
                *reasons
                    .entry(std::mem::discriminant(&derivation.reason))
                    .or_default() += 1;
            }
            generate::shuffle(&mut model, &mut random);
        }
    }
    assert_eq!(
        reasons.len(),
        4,
        "the programs should give every kind of step"
    );
    assert!(reasons.values().all(|&count| count > 1000), "{reasons:?}");
}

/// Runs `model`, checks its rows and proofs, and gives the steps that it has checked.
fn check(model: &Model, expected: &Rows, random: &mut Random) -> Vec<Derivation> {
    let text = model.to_string();
    let compiled = compile(&[Source {
        name: "random.dl",
        text: &text,
        layer: Layer::User,
    }]);
    let program = compiled
        .program
        .unwrap_or_else(|| panic!("{text}\n{:#?}", compiled.diagnostics));
    let mut relations: Vec<_> = program.relations().map(|relation| relation.id()).collect();
    let mut database = Database::new(&program);
    large::vary(&mut database, random);
    // An earlier run on other rows must leave no trace.
    if random.below(2) == 0 {
        for (&id, relation) in relations.iter().zip(&model.relations) {
            let cells = relation.given.iter().rev().flatten();
            database.load(id, cells.map(|&cell| cell as u32 ^ 1).collect());
        }
        for &id in &relations {
            _ = database.compute(id);
        }
        database = Database::on(database.dismantle(), &program, program.symbols().clone());
        large::vary(&mut database, random);
    }
    for (&id, relation) in relations.iter().zip(&model.relations) {
        database.load(
            id,
            relation
                .given
                .iter()
                .flatten()
                .map(|&cell| cell as u32)
                .collect(),
        );
    }

    let mut steps = HashMap::new();
    random.shuffle(&mut relations);
    for id in relations {
        database.compute(id).unwrap();
        let rows: BTreeSet<_> = database
            .facts(id)
            .map(|fact| row(&database, fact))
            .collect();
        assert_eq!(rows, expected[id.index()], "r{} of\n{text}", id.index());
        assert_eq!(
            rows.len(),
            database.rows(id).len(),
            "duplicates in r{} of\n{text}",
            id.index()
        );
        for fact in database.facts(id) {
            let step = database.derive(fact).unwrap();
            assert!(
                is_valid(model, expected, &database, fact, &step),
                "{fact:?} by {step:?} in\n{text}"
            );
            steps.insert(fact, step);
        }

        let absent: Vec<_> = (0..model.relations[id.index()].arity)
            .map(|_| random.below(5) as i32)
            .collect();
        if !rows.contains(&absent) {
            let cells = absent.iter().map(|&cell| Some(cell as u32)).collect();
            let attempts = database
                .why_not(&Pattern {
                    relation: id,
                    cells,
                })
                .unwrap();
            assert_eq!(
                attempts.len(),
                program.relation(id).rules().count(),
                "{absent:?} in\n{text}"
            );
        }
    }

    let mut proved = HashSet::new();
    while proved.len() < steps.len() {
        let before = proved.len();
        for (fact, step) in &steps {
            if step.premises.iter().all(|premise| proved.contains(premise)) {
                proved.insert(*fact);
            }
        }
        assert!(proved.len() > before, "a proof goes in a circle in\n{text}");
    }
    steps.into_values().collect()
}

fn row(database: &Database, fact: Fact) -> Vec<i32> {
    database
        .cells(fact)
        .iter()
        .map(|&cell| cell as i32)
        .collect()
}

fn is_valid(model: &Model, all: &Rows, database: &Database, fact: Fact, step: &Derivation) -> bool {
    let (relation, conclusion) = (&model.relations[fact.relation.index()], row(database, fact));
    let premises: Vec<_> = step
        .premises
        .iter()
        .map(|&premise| row(database, premise))
        .collect();
    match step.reason {
        Reason::Input => relation.given.contains(&conclusion),
        Reason::Stated(_) => relation.stated.contains(&conclusion),
        Reason::Closure(law) => {
            let (x, y) = (conclusion[0], conclusion[1]);
            let follows = match law {
                Closure::Reflexivity => x == y && premises[0].contains(&x),
                Closure::Symmetry => premises == [[y, x]],
                Closure::Transitivity => {
                    premises
                        .iter()
                        .try_fold(x, |at, pair| (pair[0] == at).then(|| pair[1]))
                        == Some(y)
                }
            };
            follows
                && relation.equivalence
                && step
                    .premises
                    .iter()
                    .all(|premise| premise.relation == fact.relation)
        }
        Reason::Rule(id) => {
            let compiled = database.program().rule(id);
            // The rules come first, one to a line.
            let rule = &model.rules[database
                .program()
                .source(0)
                .position(compiled.span().start)
                .0
                - 1];
            let bindings: Bindings = compiled
                .variables()
                .map(|v| (v.name[1..].parse().unwrap(), step.variables[v.index] as i32))
                .collect();
            let atoms: Vec<_> = rule.body.iter().filter_map(Literal::positive).collect();
            let cited = |((atom, premise), row): ((&&model::Atom, &Fact), &Vec<i32>)| {
                atom.relation == premise.relation.index()
                    && naive::unify(atom, row, &bindings).is_some()
            };
            rule.head.relation == fact.relation.index()
                && naive::unify(&rule.head, &conclusion, &bindings).is_some()
                && atoms.len() == premises.len()
                && atoms.iter().zip(&step.premises).zip(&premises).all(cited)
                && !naive::solve(&rule.body, bindings.clone(), all).is_empty()
        }
    }
}
