//! Cycles by their definition, which takes quadratic time and shares no idea with the rules.

use shadelog_facts::{Facts, Relation};

use crate::contest::{self, Answers};

crepe::crepe! {
    @input
    struct Reference(u32, u32);
    struct Path(u32, u32);
    @output
    struct Cyclic(u32, u32);

    Path(a, b) <- Reference(a, b);
    Path(a, c) <- Path(a, b), Reference(b, c);
    Cyclic(a, b) <- Reference(a, b), Path(b, a);
}

pub fn cycles(facts: &Facts, _: &Answers) -> Answers {
    let mut runtime = Crepe::new();
    runtime
        .extend(contest::rows(facts, Relation::Reference).map(|[from, _, to]| Reference(from, to)));
    vec![
        runtime
            .run()
            .0
            .into_iter()
            .flat_map(|Cyclic(from, to)| [from, to])
            .collect(),
    ]
}
