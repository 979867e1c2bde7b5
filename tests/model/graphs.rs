//! The builder on graphs that no structured language gives, and with operands from anywhere.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use shadelog_facts::{Facts, Function, Operator, Variable, Wanted};
use shadelog_model::{Builder, Literal, Of};

use crate::common::seeded;
use crate::rows::Rows;
use crate::well_formed;

/// What a block does, as kinds with two choices each, and where it goes.
type Block = (Vec<(u8, Index, Index)>, Vec<usize>);

fn build(blocks: &[Block]) -> Facts {
    let mut facts = Facts::new(Wanted::ALL);
    let [source, first, second] = [(); 3].map(|()| facts.reserve(1));
    let (mut model, of) = (Builder::new(&mut facts), Of::untyped(source));
    model.begin(Function(source));
    let locals = [first, second].map(|it| model.local(Variable(it), of));
    let labels = Vec::from_iter(blocks.iter().map(|_| model.label(source)));
    let (mut values, mut phis) = (vec![model.input(source, None, of)], Vec::new());
    model.jump(labels[0]);
    for ((code, targets), &label) in blocks.iter().zip(&labels) {
        model.enter(label);
        for (kind, a, b) in code {
            let (local, x) = (*a.get(&locals), *b.get(&values));
            match kind {
                0 | 1 => _ = model.store(local, x, source),
                2 | 3 => values.push(model.load(local, of)),
                4 => values.push(model.push(Operator::Add, &[*a.get(&values), x], of)),
                _ => {
                    values.push(model.phi(of));
                    phis.push((values[values.len() - 1], b));
                }
            }
        }
        let subject = values[values.len() - 1];
        match Vec::from_iter(targets.iter().map(|it| labels[it % labels.len()]))[..] {
            [] => model.leave(Some(subject), source),
            [only] => model.jump(only),
            [yes, no] => model.branch(subject, yes, no, source),
            [default, ref cases @ ..] => {
                let case = |(n, &target)| (model.literal(Literal::Int(n), of), target);
                let cases = Vec::from_iter((0..).zip(cases).map(case));
                model.switch(subject, &cases, default, source);
            }
        }
    }
    for (phi, choice) in phis {
        for (&from, &x) in labels.iter().zip(&values[choice.index(values.len())..]) {
            model.phi_input(phi, from, x);
        }
    }
    model.end();
    model.finish().unwrap();
    facts
}

proptest! {
    #![proptest_config(seeded(128))]

    /// Most of these blocks lead to one join.
    #[test]
    fn the_model_of_a_wide_join_is_well_formed(
        code in vec((0..4u8, any::<Index>(), any::<Index>()), 17..40),
        join: Index,
        other: Index,
    ) {
        let mut blocks = Vec::from_iter(code.into_iter().map(|it| (vec![it], Vec::new())));
        let count = blocks.len();
        for (at, (_, targets)) in blocks.iter_mut().enumerate() {
            targets.extend([(at + 1) % count, if at % 9 == 0 { other } else { join }.index(count)]);
        }
        prop_assert_eq!(well_formed::check(&Rows::written(build(&blocks))), Ok(()));
    }

    #[test]
    fn the_model_of_any_graph_is_well_formed(
        blocks in vec((vec((0..6u8, any::<Index>(), any::<Index>()), 0..4), vec(0..360usize, 0..4)), 1..14),
    ) {
        prop_assert_eq!(well_formed::check(&Rows::written(build(&blocks))), Ok(()));
    }
}
