//! Records and algebraic data types.

use shadelog_datalog::{Database, Pattern, Reason, Value};

use crate::{answers, atom, mistakes, program};

const TERMS: &str = r#"
.type Pair = [a: number, b: symbol]
.type List = [head: number, tail: List]
.type Term = Leaf {v: unsigned} | Add {l: Term, r: Term} | Lane {}
.decl pair(p: Pair)
pair([1, "a"]). pair([2, "b"]). pair(nil).
.decl n(x: number)
n(1). n(2).
.decl list(l: List, length: number)
list(nil, 0).
list([x, rest], k + 1) :- list(rest, k), k < 2, n(x).
.decl term(t: Term)
term($Add($Lane(), $Add($Leaf(1), $Lane))).
term(l), term(r) :- term($Add(l, r)).
"#;

#[test]
fn terms_are_built_and_taken_apart() {
    answers(
        TERMS,
        &[
            ("pair(p)", r#"nil, [1, "a"], [2, "b"]"#),
            ("pair([x, s])", "1 a, 2 b"),
            ("pair(_p), _p = [_, s]", "a, b"),
            ("n(x), pair([x + 1, _])", "1"),
            ("list([2, [x, nil]], _)", "1, 2"),
            ("list([x, [x, _]], _)", "1, 2"),
            ("term($Leaf(v))", "1"),
            ("term($Add(l = $Lane, r = t))", "$Add($Leaf(1), $Lane)"),
            ("term(t), term($Add(t, _))", "$Leaf(1), $Lane"),
            ("k = count : list([_, _], _)", "6"),
            ("n(x), k = count : { list([x, _], _) }", "1 3, 2 3"),
            ("n(x), !pair([x, \"a\"])", "2"),
        ],
    );
}

#[test]
fn equal_terms_are_one_value() {
    answers(
        TERMS,
        &[
            (
                "n(_x), t = $Leaf(to_unsigned(_x) / 3), k = count : { term(_u), _u = t }",
                "$Leaf(0) 0",
            ),
            ("n(_x), t = $Leaf(to_unsigned(_x)), term(t)", "$Leaf(1)"),
            ("term(_t), term(_u), _t != _u, ord(_t) = ord(_u)", ""),
        ],
    );
}

#[test]
fn the_branches_of_an_enumeration_are_numbered_by_name() {
    let text = ".type E = B {} | C {} | A {} .decl e(x: E) e($A). e($B). e($C).";
    answers(
        text,
        &[("e(x), n = ord(x), as(x, number) = n", "$B 1, $C 2, $A 0")],
    );
}

#[test]
fn a_negated_term_may_leave_fields_open() {
    answers(
        TERMS,
        &[
            ("term(t), t != $Add(_, _)", "$Leaf(1), $Lane"),
            (
                "term(t), !(t = $Add(l = $Lane)), !term($Add(_, t))",
                "$Leaf(1)",
            ),
            ("x = range(0, 4), !pair([x, _])", "0, 3"),
        ],
    );
}

#[test]
fn records_need_no_declared_type() {
    answers(
        "",
        &[
            ("[a, 2] = [1, b]", "1 2"),
            (
                "r = [1, [2.5, \"s\"]], r = [_, [x, _]]",
                "[1, [2.5, \"s\"]] 2.5",
            ),
            ("[1, nil] != [1, [2]]", "true"),
            ("[1, 2] != [1, 2]", ""),
            ("[] = [], nil = nil", "true"),
        ],
    );
}

#[test]
fn mistakes_in_terms() {
    mistakes(
        TERMS,
        &[
            (
                "pair([1]).",
                "[[1]] `Pair` has 2 fields, not 1 (it is declared as `[a: number, b: symbol]`)",
            ),
            ("pair([1, 2]).", "[2] expected `symbol`, found a number"),
            ("n([1]).", "[[1]] expected `number`, found a record"),
            ("term(nil).", "[nil] expected `Term`, found `nil`"),
            ("term([1]).", "[[1]] expected `Term`, found a record"),
            (
                "term($Lean(1)).",
                "[$Lean] unknown branch or constant `Lean`",
            ),
            ("term($Leaf()).", "[$Leaf()] `$Leaf` has 1 field, not 0"),
            ("pair($Lane).", "[$Lane] expected `Pair`, found `Term`"),
            (
                "pair(p) :- list(p, _).",
                "[p] `p` cannot be both `List` and `Pair`",
            ),
            (
                "pair([x, _]) :- n(x).",
                "[[x, _]] nothing gives this term a value",
            ),
            ("pair([x, s]) :- n(x).", "[s] nothing gives `s` a value"),
            (
                "pair(as(x, Pair)) :- n(x).",
                "[x] `x` cannot be both `number` and `Pair`",
            ),
            (
                "n(1) :- pair(p), p < 1.",
                "[p] `p` cannot be both `Pair` and `number`",
            ),
            (
                "n(to_number(p)) :- pair(p).",
                "[p] only a number or a symbol can be converted",
            ),
            (
                "n(a) :- r = nil, r = [a, _].",
                "[[a, _]] nothing tells the type of this record",
            ),
            (".type U = Pair | List", "[U] `U` mixes `Pair` and `List`"),
            (
                ".type U = Lane {}",
                "[Lane] the branch or constant `Lane` is declared twice",
            ),
            (
                ".type U = [a: number, a: number]",
                "[a] two fields are called `a`",
            ),
            (
                ".decl e(a: Pair, b: List) eqrel",
                "[eqrel] an `eqrel` needs two columns of the same type",
            ),
        ],
    );
}

#[test]
fn proofs_and_why_not_name_terms() {
    let program = program(TERMS);
    let mut database = Database::new(&program);
    let pattern = Pattern::parse("list([1, [2, nil]], _)", &mut database).unwrap();
    let [fact] = database.matching(&pattern).unwrap()[..] else {
        panic!("one row matches")
    };
    let premises = database.derive(fact).unwrap().premises;
    let shown: Vec<_> = premises.iter().map(|&it| atom(&database, it)).collect();
    assert_eq!(shown, ["list([2, nil], 1)", "n(1)"]);

    let pattern =
        Pattern::parse("term($Add($Lane, $Add($Leaf(1), $Lane())))", &mut database).unwrap();
    let fact = database.matching(&pattern).unwrap()[0];
    assert!(matches!(
        database.derive(fact).unwrap().reason,
        Reason::Stated(_)
    ));

    let pattern = Pattern::parse("list(l = [3, nil])", &mut database).unwrap();
    let attempts = database.why_not(&pattern).unwrap();
    assert_eq!(program.text(attempts[0].failed.unwrap()), "n(x)");
    assert!(Pattern::parse("list([_, nil], _)", &mut database).is_err());
}

#[test]
fn terms_are_read_and_written_as_in_fact_files() {
    let program = program(TERMS);
    let mut database = Database::new(&program);
    let deep = format!("{}nil{}", "[7, ".repeat(50_000), "]".repeat(50_000));
    for (relation, text, expected) in [
        ("pair", "[ 1 , a b]", Ok("[1, a b]")),
        ("pair", r#"[-1, "x,\"]"]"#, Ok(r#"[-1, x,"]]"#)),
        ("pair", "nil", Ok("nil")),
        (
            "term",
            "$Add($Lane(),$Leaf(0xff))",
            Ok("$Add($Lane, $Leaf(255))"),
        ),
        ("list", &deep, Ok(&*deep)),
        ("pair", "[1]", Err("2: `,`")),
        ("pair", "[1, a] b", Err("7: nothing more")),
        ("pair", "[1, \"a]", Err("4: a string that is closed")),
        ("term", "$Leaf(-1)", Err("6: an unsigned number of 32 bits")),
        ("term", "nil", Err("0: a branch of `Term`")),
    ] {
        let of = program
            .relation_named(relation)
            .unwrap()
            .columns()
            .next()
            .unwrap()
            .of;
        let read = database
            .read(of, text)
            .map_err(|it| format!("{}: {}", it.offset, it.expected));
        let written = read.map(|cell| match database.value(of.primitive(), cell) {
            Value::Record(term) => term.in_file(str::to_owned).unwrap(),
            other => panic!("{other} is no term"),
        });
        assert_eq!(written.as_deref().map_err(String::as_str), expected);
    }
}

#[test]
fn a_term_that_grows_without_end_is_stopped() {
    for (rule, limit, expected) in [
        (
            "big($Add(t, $Lane)) :- big(t).",
            1_000_000,
            "a rule for `big` makes a term more than 100000 deep",
        ),
        (
            "big($Add(t, u)) :- big(t), big(u).",
            1000,
            "`big` grows past the row limit of 1000",
        ),
        (
            "big($Lane) :- x = range(0, 5000000), t = $Leaf(x), ord(t) < 0.",
            1000,
            "a rule for `big` makes too many terms for the row limit of 1000",
        ),
    ] {
        let program = program(&format!("{TERMS} .decl big(t: Term) big($Lane). {rule}"));
        let mut database = Database::new(&program);
        database.set_row_limit(limit);
        let stopped = database.compute(program.relation_named("big").unwrap().id());
        assert_eq!(stopped.unwrap_err().message, expected);
    }
}

#[test]
fn shared_parts_are_not_written_out_without_end() {
    let rules = ".decl twice(t: Term, k: number) twice($Lane, 0). twice($Add(t, t), k + 1) :- twice(t, k), k < 100.";
    let program = program(&format!("{TERMS} {rules}"));
    let mut database = Database::new(&program);
    let pattern = Pattern::parse("twice(_, 100)", &mut database).unwrap();
    let fact = database.matching(&pattern).unwrap()[0];
    let Some(Value::Record(term)) = database.values(fact).next() else {
        panic!("it is a term")
    };
    assert!(term.to_string().ends_with('…') && term.to_string().len() < 2100);
    assert_eq!(
        term.in_file(str::to_owned).unwrap_err(),
        "the text of a term may be 16 MiB long at most"
    );
}

#[test]
fn a_join_on_a_field_does_not_scan_every_term() {
    let rules = "
        .decl chain(t: Term, k: number) chain($Lane, 0). chain($Add(t, $Lane), k + 1) :- chain(t, k), k < 3000.
        .decl known(t: Term) known($Lane). known(t) :- chain(t, _), t = $Add(l, r), known(l), known(r).";
    let program = program(&format!("{TERMS} {rules}"));
    let mut database = Database::new(&program);
    database.record_costs();
    let known = program.relation_named("known").unwrap().id();
    database.compute(known).unwrap();
    assert_eq!(database.rows(known).len(), 3001);
    let work: u64 = database.costs().map(|(_, cost)| cost.work).sum();
    assert!(work < 300_000, "{work} steps");
}
