//! Each verdict on a random kernel is borne out by running it.

use shadelog_interpreter::random;

use crate::{RACES, analyzer, objections, race_in, seeds, witness};

#[test]
fn no_proved_kernel_races_and_each_witness_replays() {
    let (analyzer, seeds) = (analyzer(), seeds(120));
    let (mut proved, mut shown, mut wrong) = (0, 0, Vec::new());
    for seed in seeds.clone() {
        let text = random::kernel(seed);
        let objections = objections(&analyzer, &text);
        if objections.is_empty() {
            proved += 1;
            wrong.extend(
                race_in(&text).map(|race| format!("{seed} is proved, but has {race:?}\n{text}")),
            );
        }
        shown += u64::from(objections.iter().any(|it| RACES.contains(&it.rule())));
        for finding in objections
            .iter()
            .filter(|it| RACES[..3].contains(&it.rule()))
        {
            if !witness::replays(&text, finding) {
                wrong.push(format!(
                    "{seed} does not replay {:?}\n{text}",
                    finding.notes()
                ));
            }
        }
    }
    assert!(
        wrong.is_empty(),
        "{} are wrong:\n{}",
        wrong.len(),
        wrong.join("\n")
    );
    assert!(proved.min(shown) > seeds.end / 5 && proved + shown > seeds.end * 9 / 10);
}
