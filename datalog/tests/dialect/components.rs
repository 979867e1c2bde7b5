//! Components, and the `inline` relations that they use as functions.

use shadelog_datalog::{Database, Layer, Source, compile, extend};

use crate::{answers, atom, diagnostics, file, mistakes};

const GRAPHS: &str = r#"
.comp Graph<N> {
    .type Step = Via {to: N} | Stay {}
    @[const(HOPS = 1)]
    .decl edge(a: N, b: N)
    .decl path(a: N, b: N) overridable
    path(a, b) :- edge(a, b).
    path(a, c) :- path(a, b), edge(b, c).
    .decl step(a: N, s: Step, hops: number)
    step(a, $Via(b), $HOPS) :- edge(a, b).
}
.comp Both<N> : Graph<N> { edge(b, a) :- edge(a, b). }
.comp Near<N> : Graph<N> { .override path path(a, b) :- edge(a, b). }
.comp Pair<Kind> { .init first = Kind<number> .init second = Kind<symbol> first.edge(1, 2). }
.decl seed(a: number, b: number)
seed(1, 2). seed(2, 3).
"#;

#[test]
fn instances_are_apart() {
    let text = format!(
        r#"{GRAPHS}
        .init g = Graph<number> g.edge(a, b) :- seed(a, b).
        .init n = Near<number>
        n.edge(a, b) :- seed(a, b).
        .init p = Pair<Both>
        p.second.edge("x", "y")."#
    );
    answers(
        &text,
        &[
            ("g.path(1, x)", "2, 3"),
            ("n.path(1, x)", "2"),
            ("p.first.path(2, x)", "1, 2"),
            (
                "p.second.step(a, s, $p.second.HOPS)",
                r#"x $p.second.Via("y"), y $p.second.Via("x")"#,
            ),
            ("g.step(_, $g.Via(x), _)", "2, 3"),
        ],
    );
}

#[test]
fn a_name_means_that_of_the_nearest_instance() {
    let text = "
        .decl r, top(x: number) r(0).
        .comp Inner { .decl own(x: number) own(x + 1) :- r(x). top(x) :- own(x). }
        .comp Outer { .decl r(x: number) r(10). .comp Local : Inner {} .init i = Local }
        .comp Empty {} .comp Heir : Empty : Outer { .init j = Local }
        .init a = Inner .init b = Heir";
    answers(
        text,
        &[
            ("a.own(x), b.i.own(y), b.j.own(z)", "1 11 11"),
            ("top(x)", "1, 11"),
        ],
    );
}

#[test]
fn mistakes_in_components() {
    mistakes(
        GRAPHS,
        &[
            (
                ".init g = Grap<number> g.edge(1, 2).",
                "[Grap] unknown component `Grap` (did you mean `Graph`?)",
            ),
            (".init g = Graph", "[Graph] `Graph` has 1 parameter, not 0"),
            (
                ".init g = Graph<number> .init g = Near<number>",
                "[g] the instance `g` is declared twice",
            ),
            (
                ".comp Graph {}",
                "[Graph] the component `Graph` is declared twice",
            ),
            (
                ".comp C : Graph<number> { .override edge } .init c = C",
                "[edge] `edge` is not `overridable`",
            ),
            (
                ".comp C { .override r } .init c = C",
                "?[r] no base of this component declares `r`",
            ),
            (".override seed", "[seed] only a component can override"),
            (
                ".comp C : C {} .init c = C",
                "[C] components use one another more than 100 deep",
            ),
            (
                ".comp C { .init a = C .init b = C } .init c = C",
                "[C] components use one another",
            ),
            (
                ".comp C { seed(x, x). } .init a = C .init b = C",
                "[x] nothing gives `x` a value",
            ),
            (".comp C {", "[.comp C {] this component is never closed"),
            ("}", "[}] this `}` closes nothing"),
            (
                ".comp C { .decl r(x number)\n.decl s() } .init c = C c.r(1).",
                "[number] expected `:`",
            ),
        ],
    );
}

#[test]
fn instances_cannot_multiply_without_bound() {
    let level = |k| format!(".comp C{} {{ .init a = C{k} .init b = C{k} }}", k + 1);
    let levels: String = (0..60).map(level).collect();
    let said = diagnostics(&[file(
        Layer::User,
        &format!(".comp C0 {{}} {levels} .init c = C60"),
    )]);
    assert!(
        said.ends_with("instances may come to 32 MiB of rules in all"),
        "{said}"
    );
}

#[test]
fn a_library_offers_components_that_read_its_private_relations() {
    let library = "
        .decl flow(a: number, b: number) flow(1, 2). flow(2, 3).
        @[public] .comp Taint { .decl source, tainted(x: number)
            tainted(x) :- source(x). @[note(\"flows\")] tainted(b) :- tainted(a), flow(a, b). }
        .comp Secret {}
        .init own = Taint @[public] .init shown = Taint";
    let base = compile(&[file(Layer::BuiltIn, library)]).program.unwrap();
    let add = |text| {
        extend(
            &base,
            &[Source {
                name: "mine.dl",
                text,
                layer: Layer::User,
            }],
            |_| Vec::new(),
        )
    };

    let program =
        add(".decl flow(a: symbol) .init t = Taint t.source(2). t.source(x) :- shown.tainted(x).")
            .program
            .unwrap();
    let tainted = program.relation_named("t.tainted").unwrap();
    let mut database = Database::new(&program);
    database.compute(tainted.id()).unwrap();
    let rows: Vec<_> = database
        .facts(tainted.id())
        .map(|it| atom(&database, it))
        .collect();
    assert_eq!(rows, ["t.tainted(2)", "t.tainted(3)"]);
    assert_eq!(
        (
            tainted.layer(),
            tainted.rules().flat_map(|it| it.annotations()).count()
        ),
        (Layer::User, 1)
    );

    for (text, expected) in [
        (
            ".init s = Secret",
            "the component `Secret` is private to the built-in rules",
        ),
        (
            ".output own.tainted",
            "the relation `own.tainted` is private to the built-in rules",
        ),
        (
            "shown.source(1).",
            "`shown.source` is built in, so your rules cannot add to it",
        ),
    ] {
        assert_eq!(add(text).diagnostics[0].message, expected);
    }
}

#[test]
fn an_inline_relation_may_leave_its_variables_to_its_readers() {
    let text = "
        .decl n(x: number) n(range(0, 6)).
        .decl edge(x: number) inline edge(0). edge(x) :- x > 4.
        .decl next(a: number, b: number) inline next(a, a + 1).
        .decl after(a: number, b: number) inline after(a, c) :- next(a, b), next(b, c).";
    answers(
        text,
        &[
            ("n(x), edge(x)", "0, 5"),
            ("n(x), !edge(x), after(x, y), y > 4", "3 5, 4 6"),
            ("k = count : { n(_x), after(_x, _y), n(_y) }", "4"),
        ],
    );
    mistakes(
        text,
        &[
            (
                ".decl out(x: number) out(1) :- next(_, 2).",
                "[a] nothing gives `a` a value",
            ),
            (".output edge", "[x] nothing gives `x` a value"),
            (
                ".decl r(x: number) inline r(x) :- r(y), x > y.",
                "[x] nothing gives `x` a value",
            ),
        ],
    );
}
