//! Users' files and built-in ones keep out of each other's way.

use shadelog_datalog::Layer::{BuiltIn, User};
use shadelog_datalog::Source;

use crate::{diagnostics, file, query_files};

const LIBRARY: &str = "
    .decl helper(x: number)
    helper(1).
    @[public] .decl open(x: number)
    open(x) :- helper(x).";

fn with_library<'a>(texts: &[&'a str]) -> Vec<Source<'a>> {
    [file(BuiltIn, LIBRARY)]
        .into_iter()
        .chain(texts.iter().map(|text| file(User, text)))
        .collect()
}

#[test]
fn a_users_declaration_shadows_a_built_in_one_and_changes_nothing_in_it() {
    let files = with_library(&[".decl helper(x: number) helper(2)."]);
    assert_eq!(query_files(&files, "helper(mine), open(theirs)"), "2 1");
    assert_eq!(
        query_files(
            &with_library(&[".decl open(s: symbol) open(\"a\")."]),
            "open(x)"
        ),
        "a"
    );
}

#[test]
fn only_queries_see_private_relations() {
    assert_eq!(query_files(&with_library(&[]), "helper(x)"), "1");
    let said = diagnostics(&with_library(&[
        ".decl mine(x: number) mine(x) :- helper(x).",
    ]));
    assert!(
        said.starts_with("[helper] the relation `helper` is private"),
        "{said}"
    );
}

#[test]
fn only_built_in_files_add_to_built_in_relations() {
    assert_eq!(
        query_files(
            &[file(BuiltIn, LIBRARY), file(BuiltIn, "helper(5).")],
            "open(x)"
        ),
        "1, 5"
    );
    for text in ["open(2).", "open(x + 1) :- open(x), x < 3."] {
        let said = diagnostics(&with_library(&[text]));
        assert!(said.starts_with("[open] `open` is built in"), "{said}");
    }
}

#[test]
fn a_name_that_two_other_files_declare_is_an_error_at_its_use() {
    let declares = ".decl r(x: number) r(1).";
    assert_eq!(diagnostics(&with_library(&[declares, declares])), "");
    assert_eq!(
        query_files(&with_library(&[declares, "r(2)."]), "r(x)"),
        "1, 2"
    );
    let said = diagnostics(&with_library(&[declares, declares, "r(2)."]));
    assert!(
        said.starts_with("[r] several files declare a relation `r`"),
        "{said}"
    );
}

#[test]
fn every_alternative_of_a_query_binds_its_columns() {
    let said = diagnostics(&[file(BuiltIn, LIBRARY), Source::query("open(x); open(y)")]);
    assert_eq!(
        said,
        "[y] every alternative must give `y` a value of one type"
    );
}
