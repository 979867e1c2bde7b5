//! The coverage rules of `rules/lib/emits.dl`, as datafrog's joins.

use datafrog::{Iteration, Relation as Sorted};
use shadelog_facts::{Evaluator, Facts, Function, Relation};

use super::{Answers, Contest, RULES, Random, rows};

pub const COVERAGE: Contest = Contest {
    goals: &[("uncovered", 3)],
    tables: &[],
    referee: uncovered,
};

/// A function of `count` statements in nested blocks and loops. Each uses recent expressions,
/// whether or not they are still in scope.
pub fn statements(seed: u64, count: u32) -> Facts {
    let (mut random, mut facts) = (Random(seed), Facts::new(RULES.all_facts()));
    let function = Function(facts.reserve(1));
    let mut expressions = vec![facts.reserve(1)];
    facts.evaluator(expressions[0], Evaluator::Entry);
    let mut open = vec![facts.reserve(1)];
    for _ in 0..count {
        let statement = facts.reserve(1);
        facts.in_block(statement, open[open.len() - 1]);
        let mut user = statement;
        for _ in 0..1 + random.below(5) {
            let recent =
                expressions.len() - 1 - random.below(8.min(expressions.len() as u32)) as usize;
            let second = (recent > 0 && random.below(2) == 0).then_some(0);
            std::iter::once(recent)
                .chain(second)
                .for_each(|operand| facts.needs_value(user, expressions[operand]));
            user = facts.reserve(1);
            let by = if random.below(10) == 0 {
                Evaluator::Call
            } else {
                Evaluator::Emit
            };
            facts.evaluator(user, by);
            facts.evaluates(statement, user, by);
            expressions.push(user);
        }
        match random.below(12) {
            0 => open.push(facts.reserve(1)),
            1 | 2 if open.len() > 1 => {
                let block = open.remove(open.len() - 1);
                facts.block_extent(block, function, statement);
                if random.below(3) == 0 {
                    open.push(facts.reserve(1));
                    facts.loop_blocks(block, open[open.len() - 1]);
                }
            }
            _ => {}
        }
    }
    let last = facts.reserve(1);
    open.into_iter()
        .for_each(|block| facts.block_extent(block, function, last));
    facts
}

fn uncovered(facts: &Facts, _: &Answers) -> Answers {
    let (entry, emit) = (Evaluator::Entry as u32, Evaluator::Emit as u32);
    let pairs = |relation| Sorted::from_iter(rows(facts, relation).map(|[a, b]| (a, b)));
    let (operand, in_block, loops) = (
        pairs(Relation::NeedsValue),
        pairs(Relation::InBlock),
        pairs(Relation::LoopBlocks),
    );
    let evaluates =
        Sorted::from_iter(rows(facts, Relation::Evaluates).map(|[s, e, by]| (e, (s, by))));
    let evaluated = Sorted::from_iter(
        rows(facts, Relation::Evaluator)
            .filter(|&[_, by]| by != entry)
            .map(|[e, _]| (e, ())),
    );

    let extent =
        Sorted::from_iter(rows(facts, Relation::BlockExtent).map(|[block, _, last]| (block, last)));
    let bodies = Sorted::from_map(&loops, |&(body, _)| body);
    let by_continuing = Sorted::from_map(&loops, |&(body, continuing)| (continuing, body));
    let scope_end = antijoin(extent.clone(), &bodies, |&block, &last| (block, last)).merge(
        Sorted::from_join(&by_continuing, &extent, |_, &body, &last| (body, last)),
    );

    let emitted = Sorted::from_iter(
        evaluates
            .iter()
            .filter(|(_, (_, by))| *by == emit)
            .map(|&(e, (s, _))| (e, s)),
    );
    let uses = Sorted::from_join(&operand, &in_block, |&s, &e, _| (e, (s, s))).merge(
        Sorted::from_join(&emitted, &operand, |&user, &s, &e| (e, (s, user))),
    );
    let demands = Sorted::from_join(&uses, &evaluated, |&e, &(s, user), _| ((e, s), user));

    // Each evaluation with the end of its scope, so that one join settles each demand.
    let by_statement = Sorted::from_map(&evaluates, |&(e, (s, by))| (s, (e, by)));
    let by_block = Sorted::from_join(&by_statement, &in_block, |&s, &(e, by), &block| {
        (block, (e, s, by))
    });
    let scopes = Sorted::from_join(&by_block, &scope_end, |_, &(e, s, by), &last| {
        (e, (s, by, last))
    });
    let demanded = Sorted::from_map(&demands, |&(key, _)| key);
    let candidates = Sorted::from_join(&demanded, &scopes, |&e, &s, &(earlier, by, last)| {
        (
            (e, s),
            (earlier < s && s <= last) || (earlier == s && by == emit),
        )
    });
    let in_scope = Sorted::from_iter(
        candidates
            .iter()
            .filter(|(_, covered)| *covered)
            .map(|&(key, _)| key),
    );
    vec![antijoin(demands, &in_scope, |&(e, s), &user| [s, user, e]).concat()]
}

/// datafrog's antijoin reads only the recent rows of a variable, and so none of a plain relation.
fn antijoin<K: Ord + 'static, V: Ord + 'static, R: Ord + 'static>(
    rows: Sorted<(K, V)>,
    without: &Sorted<K>,
    logic: fn(&K, &V) -> R,
) -> Sorted<R> {
    let mut iteration = Iteration::new();
    let (input, output) = (iteration.variable("input"), iteration.variable("output"));
    input.insert(rows);
    while iteration.changed() {
        output.from_antijoin(&input, without, logic);
    }
    output.complete()
}
