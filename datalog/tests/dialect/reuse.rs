//! A program can grow from another, and a database from another's scaffold.

use shadelog_datalog::Layer::{BuiltIn, User};
use shadelog_datalog::{Database, Program, Reason, compile, extend};

use crate::{atom, describe, file, join};

const LIBRARY: &str = r#"
    @[public] .type Id <: number
    @[public] .type Small <: Id
    @[public] .decl given(x: Id)
    .decl word, long, made(s: symbol)
    word("a"). word("bb").
    long(s) :- word(s), strlen(s) > 1.
    made(cat(s, "!")) :- word(s).
    @[public] .decl labelled(x: Id, s: symbol)
    labelled(x, s) :- given(x), (long(s); made(s))."#;

fn library() -> Program {
    compile(&[file(BuiltIn, LIBRARY)]).program.unwrap()
}

fn rows(database: &mut Database, name: &str) -> String {
    let id = database.program().relation_named(name).unwrap().id();
    database.compute(id).unwrap();
    join(database.facts(id).map(|fact| atom(database, fact)), " ")
}

#[test]
fn an_extension_reads_its_base_and_brings_constants_and_types_of_its_own() {
    let text = r#"
        .type Tiny <: Small
        .decl mine(x: Tiny, s: symbol)
        mine(7, "new").
        mine(x + 100, s) :- labelled(x, s), s != "a!", s != "bb!".
        mine(x + 1, s) :- mine(x, s), x < 8."#;
    let compiled = extend(&library(), &[file(User, text)], |_| Vec::new());
    let program = compiled.program.unwrap();
    let mut database = Database::new(&program);
    database.load(program.relation_named("given").unwrap().id(), vec![1]);
    assert_eq!(
        rows(&mut database, "mine"),
        "mine(7, new) mine(101, bb) mine(8, new)"
    );
}

#[test]
fn an_extension_is_checked_as_if_it_were_compiled_with_its_base() {
    for text in [
        "given(1).",
        ".decl r(s: symbol) r(s) :- word(s).",
        ".type Other <: Id .decl r(x: Small) .decl o(x: Other) r(x) :- o(x).",
        ".decl r(x: Id) r(x) :- given(x), !r(x).",
    ] {
        let files = [file(BuiltIn, LIBRARY), file(User, text)];
        let apart = extend(&library(), &files[1..], |_| Vec::new());
        assert!(apart.program.is_none(), "{text}");
        let said = apart.diagnostics.iter().map(|it| describe(it, &files));
        assert_eq!(join(said, "\n"), crate::diagnostics(&files));
    }
}

#[test]
fn a_scaffold_keeps_only_the_rows_that_no_input_bears_on() {
    let program = library();
    let id = |name| program.relation_named(name).unwrap().id();
    let mut first = Database::new(&program);
    first.load(id("given"), vec![1]);
    rows(&mut first, "labelled");

    let mut symbols = program.symbols().clone();
    symbols.intern("takes the number that `a!` had");
    let mut second = Database::on(first.dismantle(), &program, symbols);
    let kept = ["word", "long", "made", "given", "labelled"].map(|it| second.rows(id(it)).len());
    assert_eq!(kept, [2, 1, 0, 0, 0]);

    second.load(id("given"), vec![2]);
    assert_eq!(
        rows(&mut second, "labelled"),
        "labelled(2, bb) labelled(2, a!) labelled(2, bb!)"
    );
    let inherited = second.facts(id("long")).next().unwrap();
    let premise = second.derive(inherited).unwrap().premises[0];
    let reason = second.derive(premise).unwrap().reason;
    assert!(matches!(reason, Reason::Stated(_)));
}

#[test]
fn rows_that_could_be_inherited_never_count_against_the_limit() {
    let program = library();
    let mut database = Database::new(&program);
    database.set_row_limit(0);
    assert_eq!(rows(&mut database, "long"), "long(bb)");
    let made = program.relation_named("made").unwrap().id();
    assert!(database.compute(made).is_err());
}

#[test]
#[should_panic = "the symbols are not those of this program"]
fn foreign_symbols_are_refused() {
    let program = library();
    let scaffold = Database::new(&program).dismantle();
    Database::on(scaffold, &program, Default::default());
}
