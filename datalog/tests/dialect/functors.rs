//! Functions that the host computes.

use shadelog_datalog::{Constructor, Functors, Returned};

use super::*;

/// Gives its argument plus the number of calls so far, so a second call would show.
struct Counting(u32);

impl Functors for Counting {
    fn call(
        &mut self,
        functor: Constructor,
        arguments: &[u32],
        _: &mut Database,
    ) -> Option<Returned> {
        self.0 += 1;
        let (cell, work) = (arguments[0] + self.0, 0);
        (functor.name() == Some("@more")).then_some(Returned { cell, work })
    }
}

const TEXT: &str = "
    @[provided] .functor more(x: number): number
    @[provided] .functor absent(x: number): number
    .decl given, once, again, lacking(x: number)
    given(10).
    once(y) :- given(x), y = @more(x).
    again(@more(x)) :- given(x).
    lacking(@absent(x)) :- given(x).";

#[test]
fn the_host_is_asked_once() {
    let program = compile(&[file(Layer::User, TEXT)]).program.unwrap();
    let id = |name| program.relation_named(name).unwrap().id();
    let mut database = Database::new(&program);
    database.set_functors(Box::new(Counting(0)));
    for relation in ["once", "again"].map(id) {
        database.compute(relation).unwrap();
        assert!(
            database
                .rows(relation)
                .eq([[11]].iter().map(|row| &row[..]))
        );
        let fact = database.facts(relation).next().unwrap();
        let proof = database.derive(fact).unwrap();
        assert_eq!(
            join(
                proof.premises.into_iter().map(|it| atom(&database, it)),
                ", "
            ),
            "given(10)"
        );
    }
    let error = database.compute(id("lacking")).unwrap_err();
    assert_eq!(
        error.message,
        "a rule for `lacking` calls a functor that this run lacks"
    );
}

#[test]
fn calls_are_checked() {
    for (rule, expected) in [
        ("once(@more(1, 2)).", "`@more` takes 1 argument, not 2"),
        ("once(@more(\"a\")).", "expected `number`, found a string"),
        ("once(@mote(1)).", "user-defined functors"),
    ] {
        let said = diagnostics(&[file(Layer::User, &format!("{TEXT}\n{rule}"))]);
        assert!(said.contains(expected), "{said}");
    }
}
