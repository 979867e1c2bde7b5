//! Rules that call the solver.

use shadelog_datalog::{Database, Layer, Source, compile};

use super::Solving;

const SHORTHANDS: &str = r#"
    .type Unknown = Lane {} | Round {} | Inner {} | Host {} | Table {} | I {} | J {}
    @[const(LANE = $Own($Lane, 0, 63), HOST = $Shared($Host, 0, -1), ZERO = $Number(0), ONE = $Number(1))]
    @[const(ROUND = $Own($Round, 0, 2147483647), INNER = $Own($Inner, 0, 2147483647))]
    @[const(TWO_LANES = $Unsigned("not_equal", $Copy(1, $LANE), $Copy(2, $LANE)))]
    .decl out(answer: Answer, a: number, b: number)"#;

/// The answer for `condition`, and the values of `term` in the two copies.
fn ask(condition: &str, term: &str) -> String {
    let library = include_str!("../../lib/solver.dl");
    let rule = format!(
        "out(@solve(c), @value(c, $Copy(1, t)), @value(c, $Copy(2, t))) :- t = {term}, c = {condition}."
    );
    let text = [library, SHORTHANDS, &rule].join("\n");
    let compiled = compile(&[Source {
        name: "test.dl",
        text: &text,
        layer: Layer::BuiltIn,
    }]);
    let program = compiled
        .program
        .unwrap_or_else(|| panic!("{:#?}", compiled.diagnostics));
    let (mut database, out) = (
        Database::new(&program),
        program.relation_named("out").unwrap().id(),
    );
    database.set_functors(Box::<Solving>::default());
    database.compute(out).unwrap();
    let fact = database.facts(out).next().unwrap();
    Vec::from_iter(database.values(fact).map(|it| it.to_string())).join(" ")
}

const MEET: &str = r#"$And($TWO_LANES, $Unsigned("equal", $Copy(1, t), $Copy(2, t)))"#;

#[test]
fn copies_have_their_own_unknowns() {
    assert!(ask(MEET, r#"$Unsigned("add", $LANE, $HOST)"#).starts_with("$Impossible"));
    assert_eq!(
        ask(MEET, r#"$Unsigned("max", $LANE, $Number(5))"#),
        "$Possible 5 5"
    );
    assert_eq!(
        ask(MEET, "$With($Lane, $Number(7), $LANE)"),
        "$Possible 7 7"
    );
}

#[test]
fn copies_share_tables() {
    let differ = r#"$Unsigned("not_equal", $Copy(1, t), $Copy(2, t))"#;
    assert!(ask(differ, "$Entry($Table, $Pair($HOST, $ONE))").starts_with("$Impossible"));
    assert!(ask(differ, "$Entry($Table, $Pair($HOST, $LANE))").starts_with("$Possible"));
}

#[test]
fn an_inner_loop_moves_a_variable_of_the_outer() {
    // `i` starts as the lane. In each round a loop adds 16 to it four times.
    let four = r#"$First($INNER, $Unsigned("equal", $INNER, $Number(4)))"#;
    let given = |question: &str| {
        format!(
            r#"$Given([$I, $ROUND, $LANE, $With($Inner, {four}, $Carried($J)),
                      [$J, $INNER, $Carried($I), $Unsigned("add", $Carried($J), $Number(16)), nil]], {question})"#
        )
    };
    assert!(ask(&given(MEET), "$Carried($I)").starts_with("$Impossible"));
    let third = r#"$Copy(1, $And($Not($LANE), $Unsigned("equal", $ROUND, $Number(2))))"#;
    assert_eq!(ask(&given(third), "$Carried($I)"), "$Possible 128 0");
}

#[test]
fn a_round_is_reached_only_through_those_before() {
    let reached = r#"$Always($Round, $ZERO, $ROUND, $Unsigned("not_equal", $ROUND, $Number(3)))"#;
    let beyond =
        |round| format!(r#"$Copy(1, $And({reached}, $Unsigned("greater", t, $Number({round}))))"#);
    assert_eq!(ask(&beyond(2), "$ROUND"), "$Possible 3 0");
    assert!(ask(&beyond(3), "$ROUND").starts_with("$Impossible"));
}
