//! The same for terms, floats, unsigned numbers, ranges, components, constants and named columns.

mod generate;
mod model;
mod text;

use std::collections::{BTreeSet, HashMap};

use shadelog_datalog::{Database, Fact, Layer, Pattern, Reason, Source, compile};

use crate::generate::Random;

const SEEDS: u64 = 500;

#[test]
fn typed_programs_agree_with_a_naive_evaluator() {
    let (mut derived, mut refuted) = (0, 0);
    for seed in 0..SEEDS {
        let mut random = Random::new(seed);
        let model = generate::model(&mut random);
        let expected = model.evaluate();
        for on_demand in [false, true] {
            let text = text::program(&model, &mut random, on_demand);
            let compiled = compile(&[Source {
                name: "random.dl",
                text: &text,
                layer: Layer::User,
            }]);
            let program = (compiled.program).unwrap_or_else(|| {
                let errors = compiled
                    .diagnostics
                    .iter()
                    .filter(|it| it.level == shadelog_datalog::Level::Error);
                panic!(
                    "{text}\n{:?}",
                    errors
                        .map(|it| (&text[it.span.range()], &it.message))
                        .collect::<Vec<_>>()
                )
            });
            let (mut database, mut proved) = (Database::new(&program), HashMap::new());
            crate::large::vary(&mut database, &mut random);
            // From the top, so that the relations on demand are read in part first.
            for (index, rows) in expected.iter().enumerate().rev() {
                let name = format!("i.r{index}");
                let words =
                    |row: &Vec<_>| row.iter().map(text::value).collect::<Vec<_>>().join(", ");
                // A row of any relation of the same types, which this one may lack.
                let alike = (0..expected.len())
                    .filter(|&it| model.relations[it].columns == model.relations[index].columns);
                for row in alike.filter_map(|it| expected[it].last()) {
                    let pattern =
                        Pattern::parse(&format!("{name}({})", words(row)), &mut database).unwrap();
                    let holds = !database.matching(&pattern).unwrap().is_empty();
                    assert_eq!(
                        holds,
                        rows.contains(row),
                        "seed {seed}: {name}({}) in\n{text}",
                        words(row)
                    );
                    if !holds {
                        let rules = program.relation(pattern.relation).rules().count();
                        assert_eq!(
                            database.why_not(&pattern).unwrap().len(),
                            rules,
                            "seed {seed} of\n{text}"
                        );
                        refuted += rules;
                    }
                }

                let id = program.relation_named(&name).unwrap().id();
                database.compute(id).unwrap();
                let mut found: Vec<_> = database
                    .facts(id)
                    .map(|fact| row(&database, fact))
                    .collect();
                found.sort();
                let rows: BTreeSet<_> = rows.iter().map(words).collect();
                assert_eq!(
                    found,
                    Vec::from_iter(rows),
                    "seed {seed}: {name} of\n{text}"
                );
                derived += database
                    .facts(id)
                    .map(|fact| prove(&mut database, fact, &mut proved))
                    .sum::<usize>();
            }
        }
    }
    assert!(
        derived > 5000 && refuted > 500,
        "{derived} steps by rules, {refuted} attempts"
    );
}

fn row(database: &Database, fact: Fact) -> String {
    let values: Vec<_> = database.values(fact).map(|it| it.to_string()).collect();
    values.join(", ")
}

/// Follows the proof of `fact` to its end, and counts the new steps that rules take.
fn prove(database: &mut Database, fact: Fact, proved: &mut HashMap<Fact, bool>) -> usize {
    if let Some(&is_done) = proved.get(&fact) {
        assert!(is_done, "the proof of {} is a circle", row(database, fact));
        return 0;
    }
    proved.insert(fact, false);
    let step = database.derive(fact).unwrap();
    let below: usize = step
        .premises
        .iter()
        .map(|&it| prove(database, it, proved))
        .sum();
    proved.insert(fact, true);
    below + usize::from(matches!(step.reason, Reason::Rule(_)))
}
