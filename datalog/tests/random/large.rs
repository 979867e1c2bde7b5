//! Large rounds give the rows that the machine alone gives, and threads change nothing at all.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::num::NonZeroUsize;

use shadelog_datalog::{Database, Layer, Program, Source, Stopped, compile};

use crate::generate::Random;

const SEEDS: u64 = 120;
/// The given relations, then the derived ones, with their columns.
const RELATIONS: [(&str, usize); 8] = [
    ("e", 2),
    ("f", 2),
    ("t", 3),
    ("u", 1),
    ("p", 2),
    ("q", 2),
    ("w", 3),
    ("x", 5),
];
const GIVEN: usize = 4;

/// Has even the tiny rounds of other random programs count as large, most of the time.
pub fn vary(database: &mut Database, random: &mut Random) {
    if let Some(&steps) = [0, 0, 5].get(random.below(4)) {
        database.set_large_round(steps);
        database.set_threads(threads(if random.below(8) == 0 { 2 } else { 1 }));
    }
}

#[test]
fn large_rounds_agree_with_the_machine_and_threads_with_one_thread() {
    let (mut finished, mut large) = (0, 0);
    for seed in 0..SEEDS {
        let random = &mut Random::new(seed);
        let (text, given) = (rules(random), rows(random));
        let program = program(&text);
        let steps = [100, 2000][random.below(2)];
        let alone = run(&program, &given, steps, 1);
        assert!(alone == run(&program, &given, steps, 3), "{seed}: {text}");
        let Ok((tables, _)) = alone else { continue };
        let (expected, _) = run(&program, &given, u32::MAX, 1).unwrap();
        for (rows, expected) in tables.iter().zip(&expected) {
            assert_eq!(rows.len(), expected.len(), "{seed}: {text}");
            let same = BTreeSet::from_iter(rows) == BTreeSet::from_iter(expected);
            assert!(same, "{seed}: {text}");
            large += usize::from(rows.len() > 3000);
        }
        finished += 1;
    }
    assert!(finished > 100 && large > 10, "{finished} and {large}");
}

/// The rows of each derived relation in their order, and the steps that they took.
type Outcome = Result<(Vec<Vec<Vec<u32>>>, u64), Stopped>;

fn run(program: &Program, given: &[Vec<u32>], large_round: u32, count: usize) -> Outcome {
    let mut database = Database::new(program);
    database.set_large_round(large_round);
    database.set_threads(threads(count));
    database.set_row_limit(50_000);
    database.record_costs();
    let id = |name| program.relation_named(name).unwrap().id();
    for ((name, _), cells) in RELATIONS.iter().zip(given) {
        database.add_all(id(name), cells.clone())?;
    }
    let mut tables = Vec::new();
    for (name, _) in &RELATIONS[GIVEN..] {
        database.compute(id(name))?;
        tables.push(database.rows(id(name)).map(<[u32]>::to_vec).collect());
    }
    let work = database.costs().map(|(_, cost)| cost.work).sum();
    // A row that came a round early would have no proof.
    for (name, _) in &RELATIONS[GIVEN..] {
        for fact in database.facts(id(name)).step_by(997) {
            database.derive(fact)?;
        }
    }
    Ok((tables, work))
}

fn threads(count: usize) -> NonZeroUsize {
    count.try_into().unwrap()
}

fn program(rules: &str) -> Program {
    let mut text = rules.to_owned();
    for (name, arity) in RELATIONS {
        let columns: Vec<_> = (0..arity).map(|it| format!("c{it}: number")).collect();
        _ = writeln!(text, ".decl {name}({})", columns.join(", "));
    }
    let compiled = compile(&[Source {
        name: "large.dl",
        text: &text,
        layer: Layer::User,
    }]);
    (compiled.program).unwrap_or_else(|| panic!("{text}\n{:#?}", compiled.diagnostics))
}

/// Graphs of small clusters, with repeated rows and a few busy nodes.
fn rows(random: &mut Random) -> Vec<Vec<u32>> {
    let (nodes, span) = [(60, 60), (700, 10), (1500, 6)][random.below(3)];
    let (gap, shift) = [(1, 0), (1, 300), (2_000_003, 0)][random.below(3)];
    let table = |&(_, arity): &(&str, usize)| {
        let mut cells = Vec::new();
        for _ in 0..nodes * [1, 3, 6][random.below(3)] / 2 {
            let cluster = random.below(nodes) / span * span;
            cells.extend((0..arity).map(|_| {
                let within = [span, span, 1][random.below(3)];
                let node = (cluster + random.below(within)) as u32;
                node.wrapping_mul(gap).wrapping_sub(shift)
            }));
        }
        cells
    };
    RELATIONS[..GIVEN].iter().map(table).collect()
}

fn rules(random: &mut Random) -> String {
    let mut text = "p(a, b) :- e(a, b).\n".to_owned();
    for head in [4, 5, 5, 6, 7] {
        // `p` and `q` may read each other.
        let readable = head.max(5) + 1;
        let (mut body, mut bound) = (Vec::new(), 1);
        let known = |random: &mut Random, bound: usize| format!("v{}", random.below(bound));
        for _ in 0..2 + random.below(3) {
            let (name, arity) = RELATIONS[random.below(readable.min(7))];
            // Few variables make many cycles.
            let (joined, before) = (random.below(arity), bound);
            let argument = |column| match random.below(8) {
                _ if column == joined => known(random, before),
                0 => "_".to_owned(),
                draw if bound < 4 && (draw > 3 || bound == 1) => {
                    bound += 1;
                    format!("v{}", bound - 1)
                }
                _ => known(random, bound),
            };
            let arguments: Vec<_> = (0..arity).map(argument).collect();
            body.push(format!("{name}({})", arguments.join(", ")));
        }
        let [a, b] = [(); 2].map(|()| known(random, bound));
        body.extend(match random.below(13) {
            0 => Some(format!("!f({a}, {b})")),
            1 => Some(format!("!t({a}, _, {b})")),
            2 => Some(format!("!f(_, {a})")),
            3 => Some(format!("{a} != {b} + 1")),
            4 => Some(format!("count : f({a}, _) < 3")),
            5 => Some(format!("strlen(to_string({a})) != 2")),
            6 => Some(format!("{a} % 3 != 1")),
            7 => Some(format!("{a} <= max z : {{ e({b}, y), f(y, z), y != z }}")),
            8 => Some(format!("count : {{ e({a}, y), e(y, z), f(z, {b}) }} != 1")),
            _ => None,
        });
        random.shuffle(&mut body);
        let (name, arity) = RELATIONS[head];
        let arguments: Vec<_> = (0..arity).map(|_| known(random, bound)).collect();
        let (arguments, body) = (arguments.join(", "), body.join(", "));
        _ = writeln!(text, "{name}({arguments}) :- {body}.");
    }
    text
}

const N: u32 = 20_000;

fn pairs(pair: impl Fn(u32) -> [u32; 2]) -> Vec<u32> {
    (1..=N).flat_map(pair).collect()
}

#[test]
fn a_cycle_through_a_busy_node_costs_what_the_rows_do() {
    let star = [pairs(|n| [0, n]), pairs(|n| [n, 0]), vec![5, 6]].concat();
    let program = program("w(a, b, c) :- e(a, b), e(b, c), e(c, a).");
    let (tables, work) = run(&program, &[star], 1000, 1).unwrap();
    assert_eq!(tables[2], [[0, 5, 6], [6, 0, 5], [5, 6, 0]]);
    assert!(work < u64::from(20 * N), "{work}");
}

#[test]
fn joins_are_ordered_by_the_sizes_of_their_tables() {
    let (kinds, next) = (pairs(|n| [n, n % 4]), pairs(|n| [n, n + 4]));
    for rules in [
        "p(a, b) :- e(a, k), e(b, k), f(a, c), f(c, b).",
        "p(a, a) :- e(a, _), a < 3. p(a, c) :- p(a, b), e(b, k), e(c, k), f(b, c).
         q(a, c) :- p(a, b), e(b, k), e(c, k), f(b, d), f(d, c).",
    ] {
        let given = [kinds.clone(), next.clone()];
        let (tables, work) = run(&program(rules), &given, 1000, 1).unwrap();
        assert!(tables[0].len() >= N as usize / 2, "{rules}");
        assert!(work < u64::from(40 * N), "{work} for {rules}");
    }
}

#[test]
fn a_morsel_that_gives_more_than_a_thread_may_hold_is_not_lost() {
    let few_then_many = [pairs(|n| [n % 3, n]), pairs(|n| [N + n, n])].concat();
    let late = pairs(|n| [n, if n > N - 60 { n % 3 } else { N + 1 }]);
    let program = program("x(k, b, k, b, k) :- f(a, k), e(k, b), a > 0.");
    let given = [few_then_many, late];
    let alone = run(&program, &given, 1000, 1).unwrap();
    assert_eq!(alone.0[3].len(), N as usize + 1);
    assert!(alone == run(&program, &given, 1000, 2).unwrap());
}

#[test]
fn threads_stop_where_one_thread_does() {
    let given = [pairs(|n| [n % 100, n]), pairs(|n| [n, n % 100])];
    for (rules, expected) in [
        ("p(a, b) :- f(a, k), e(k, b).", "grows past the row limit"),
        (
            "p(k, 9 / (a - 19000)) :- f(a, k), e(k, b), a > b.",
            "divides by zero",
        ),
        (
            "p(a, b) :- f(a, _), f(b, _), a + b < 0.",
            "takes too many steps",
        ),
    ] {
        let program = program(rules);
        let [alone, shared] = [1, 3].map(|count| run(&program, &given, 1000, count).unwrap_err());
        assert!(alone.message.contains(expected), "{}", alone.message);
        assert_eq!(alone, shared);
    }
}
