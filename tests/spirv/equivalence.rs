//! Which types are the same.

use proptest::prelude::*;
use shadelog_facts::Source;
use shadelog_rules::Analysis;
use shadelog_spirv::{Linker, Spirv};

use crate::{PRELUDE, RULES, entities, link, seeded};

/// How the rules compare `%t` as two modules declare it: `None` if the two are equivalent.
fn difference(here: &str, there: &str) -> Option<String> {
    let module = |declarations: &str, linkage: &str| {
        format!(
            "{PRELUDE} OpDecorate %v LinkageAttributes \"v\" {linkage}
             %u32 = OpTypeInt 32 0 %i32 = OpTypeInt 32 1 %u64 = OpTypeInt 64 0 %f32 = OpTypeFloat 32
             {declarations} %pointer = OpTypePointer Private %t %v = OpVariable %pointer Private"
        )
    };
    let (found, _) = link(&[&module(here, "Import"), &module(there, "Export")]);
    assert!(
        found.len() <= 1 && found.iter().all(|f| f.lint == "link_type_mismatch"),
        "{found:?}"
    );
    Some(found.first()?.message.split_once(": ")?.1.to_owned())
}

#[test]
fn lengths_are_compared_by_value_and_spec_id() {
    let six = "%n = OpConstant %u32 6";
    let spec = |id, value| format!("OpDecorate %n SpecId {id} %n = OpSpecConstant %u32 {value}");
    let times = |factor| {
        format!(
            "OpDecorate %base SpecId 1 %base = OpSpecConstant %u32 6 %k = OpConstant %u32 {factor}
             %n = OpSpecConstantOp %u32 IMul %base %k"
        )
    };
    for (here, there, expected) in [
        (six, "%n = OpConstant %i32 6", None),
        (six, "%n = OpConstant %u64 6", None),
        (six, "%n = OpSpecConstant %u32 6", None),
        (&spec(1, 6), &spec(1, 6), None),
        (&times(2), &times(2), None),
        (
            six,
            "%n = OpConstant %u64 4294967302",
            Some("length 6 here, 4294967302 there"),
        ),
        (six, &spec(1, 6), Some("length 6 here, 6 (SpecId 1) there")),
        (
            &spec(1, 6),
            &spec(2, 6),
            Some("length 6 (SpecId 1) here, 6 (SpecId 2) there"),
        ),
        (
            &spec(1, 6),
            &spec(1, 7),
            Some("length 6 (SpecId 1) here, 7 (SpecId 1) there"),
        ),
        (
            &times(2),
            &times(3),
            Some("length, operand 1: value 2 here, 3 there"),
        ),
        (&times(2), six, Some("length computed here, 6 there")),
    ] {
        let [here, there] =
            [here, there].map(|length| format!("{length} %t = OpTypeArray %f32 %n"));
        assert_eq!(
            difference(&here, &there).as_deref(),
            expected,
            "{here} against {there}"
        );
    }
}

#[test]
fn the_first_difference_is_told() {
    let pair = "%t = OpTypeStruct %u32 %f32";
    let offset = |bytes| format!("OpMemberDecorate %t 1 Offset {bytes} {pair}");
    for (here, there, expected) in [
        (pair, "%t = OpTypeStruct %i32", "members 2 here, 1 there"),
        (
            pair,
            "%t = OpTypeStruct %i32 %u32",
            "member 0: signedness 0 here, 1 there",
        ),
        (
            pair,
            "%t = OpTypeStruct %u32 %u32",
            "member 1: opcode OpTypeFloat here, OpTypeInt there",
        ),
        (&offset(4), &offset(8), "member 1's Offset 4 here, 8 there"),
        (
            pair,
            &format!("OpDecorate %t Block {pair}"),
            "Block none here, set there",
        ),
        (
            &format!("OpDecorate %v Binding 1 {pair}"),
            pair,
            "Binding 1 here, none there",
        ),
    ] {
        assert_eq!(difference(here, there).as_deref(), Some(expected));
    }
}

/// Structs that each hold a number of the type `%u32` or `%f32`, after pointers to other structs.
type Graph = Vec<(bool, Vec<usize>)>;

/// The declarations of `graph`, in which the struct `root` is `%t`.
fn declare(graph: &Graph, root: usize) -> String {
    let name = |n| {
        if n == root {
            "%t".into()
        } else {
            format!("%s{n}")
        }
    };
    let mut text = String::from_iter(
        (0..graph.len()).map(|n| format!("OpTypeForwardPointer %p{n} PhysicalStorageBuffer\n")),
    );
    for (n, (is_float, targets)) in graph.iter().enumerate() {
        let pointers = String::from_iter(targets.iter().map(|target| format!("%p{target} ")));
        let (own, number) = (name(n), if *is_float { "%f32" } else { "%u32" });
        text += &format!(
            "{own} = OpTypeStruct {pointers}{number} %p{n} = OpTypePointer PhysicalStorageBuffer {own}\n"
        );
    }
    text
}

/// Bisimulation, the slow and obvious way.
fn alike(graph: &Graph, a: usize, b: usize, assumed: &mut Vec<(usize, usize)>) -> bool {
    if assumed.contains(&(a, b)) {
        return true;
    }
    assumed.push((a, b));
    let ((a_float, a_next), (b_float, b_next)) = (&graph[a], &graph[b]);
    (a_float, a_next.len()) == (b_float, b_next.len())
        && a_next
            .iter()
            .zip(b_next)
            .all(|(&x, &y)| alike(graph, x, y, assumed))
}

#[test]
fn a_ring_is_its_unrolling_however_far_down_they_are_compared() {
    let ring = |length: usize, float_at| {
        Vec::from_iter((0..length).map(|n| (n == float_at, vec![(n + 1) % length])))
    };
    let compare = |other: Graph| difference(&declare(&ring(1, 1), 0), &declare(&other, 0));
    assert_eq!(compare(ring(9, 9)), None);
    assert_eq!(
        compare(ring(2, 1)).unwrap(),
        "member 0, pointee, member 1: opcode OpTypeInt here, OpTypeFloat there"
    );
    assert!(compare(ring(9, 8)).unwrap().ends_with("OpTypeFloat there"));
    assert_eq!(
        compare(ring(40, 39)).unwrap(),
        "they part more than 32 levels down a recursive type"
    );
}

#[test]
fn random_recursive_types_agree_with_bisimulation() {
    const COUNT: usize = 9;
    let targets = prop_oneof![8 => Just(1), 1 => 0..3usize]
        .prop_flat_map(|n| prop::collection::vec(0..COUNT, n));
    let graphs = prop::collection::vec((prop::bool::weighted(0.15), targets), COUNT);
    proptest!(seeded(60), |(graph in graphs)| {
        let same = |a, b| alike(&graph, a, b, &mut Vec::new());
        let text = format!("{PRELUDE} %u32 = OpTypeInt 32 0 %f32 = OpTypeFloat 32 {}", declare(&graph, COUNT));
        let repeats = (0..COUNT).filter(|&n| (0..n).any(|earlier| same(n, earlier)));
        let expected = Vec::from_iter(repeats.flat_map(|n| [format!("%s{n}"), format!("%p{n}")]));
        prop_assert_eq!(entities(&text, "duplicate_type"), expected);
        prop_assert_eq!(difference(&declare(&graph, 0), &declare(&graph, 1)).is_none(), same(0, 1));
    });
}

#[test]
fn eight_times_the_modules_with_one_recursive_type_take_less_than_ten_times_the_steps() {
    let ring = Vec::from_iter((0..5).map(|n| (n == 4, vec![(n + 1) % 5])));
    let text = format!(
        "{PRELUDE} %u32 = OpTypeInt 32 0 %f32 = OpTypeFloat 32 {}",
        declare(&ring, 0)
    );
    let [few, many] = [20, 160].map(|copies| {
        let read = |_| Spirv::from_text(Source::written("a", &text)).unwrap();
        let (_, module) = Linker::new((0..copies).map(read).collect(), RULES.all_facts());
        let mut analysis = Analysis::new(&RULES, &RULES.select_all(), module);
        analysis.database_mut().record_costs();
        let relation = RULES.built_in_relation("link_replacement").unwrap().id();
        assert_eq!(analysis.rows(relation).unwrap().len(), 12 * (copies - 1));
        analysis
            .database()
            .costs()
            .map(|(_, cost)| cost.work)
            .sum::<u64>()
    });
    assert!(many < 10 * few, "{few} then {many}");
}
