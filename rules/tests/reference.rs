//! The references for lints and relations are made from the doc comments.
//!
//! `UPDATE_DOCS=1 cargo test -p shadelog-rules --test reference` writes them anew.

use std::path::Path;
use std::{env, fs};

use shadelog_datalog::{Relation, Type, quote};
use shadelog_rules::{Lint, Rules, summary};

const NOTICE: &str = "<!-- Made from the doc comments of the `.dl` files by `UPDATE_DOCS=1 cargo test -p shadelog-rules --test reference`. -->";

#[test]
fn the_reference_for_lints_is_current() {
    check("lints.md", &lints(&Rules::built_in()));
}

#[test]
fn the_reference_for_relations_is_current() {
    check("relations.md", &relations(&Rules::built_in()));
}

#[test]
fn everything_public_has_a_doc_comment() {
    let rules = Rules::built_in();
    let mut bare = Vec::new();
    for relation in rules
        .program()
        .relations()
        .filter(|relation| relation.is_public())
    {
        let columns = relation
            .columns()
            .filter(|column| column.doc.is_empty() && Lint::of(relation).is_none());
        bare.extend(
            relation
                .doc()
                .is_empty()
                .then(|| relation.name().to_owned()),
        );
        bare.extend(columns.map(|column| format!("{}.{}", relation.name(), column.name)));
    }
    bare.extend(
        declared_types(&rules)
            .filter(|of| of.doc().is_empty())
            .map(|of| of.name().to_owned()),
    );
    assert_eq!(bare, [""; 0]);
}

fn check(name: &str, page: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../docs")
        .join(name);
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, page).unwrap();
    }
    let current =
        fs::read_to_string(&path).is_ok_and(|written| written.replace("\r\n", "\n") == page);
    assert!(
        current,
        "docs/{name} is stale: run this test with UPDATE_DOCS=1"
    );
}

fn lints(rules: &Rules) -> String {
    let mut lints: Vec<_> = rules.lints().collect();
    lints.sort_by_key(|lint| lint.name());
    let mut page = format!(
        "{NOTICE}\n\n# Lints\n\n`shadelog rules NAME` prints the same pages. A lint that is off by default runs with \
         `--enable NAME`.\n\n| Lint | Severity | Default | Formats | Finds |\n|---|---|---|---|---|\n"
    );
    for lint in &lints {
        let (name, default) = (
            lint.name(),
            if lint.is_on_by_default() { "on" } else { "off" },
        );
        page += &format!(
            "| [`{name}`](#{name}) | {} | {default} | {} | {} |\n",
            lint.severity().word(),
            rules.formats(lint.relation()),
            cell(lint.doc())
        );
    }
    for lint in lints {
        let file = rules.program().source(lint.relation().span().file).name;
        let doc = lint.doc().replace("\n## ", "\n### ");
        let since = lint.since().map(|release| format!("Since {release}. "));
        let since = since.unwrap_or_default();
        let fixes = rules
            .remedies(lint)
            .next()
            .map_or("", |_| "Has [fixes](fixes.md). ");
        page += &format!(
            "\n## {}\n\n{doc}\n\nFormats: {}. {fixes}{since}Rules: [`{file}`](../{file})\n",
            lint.name(),
            rules.formats(lint.relation())
        );
    }
    page
}

fn relations(rules: &Rules) -> String {
    let mut page = format!(
        "{NOTICE}\n\n# Relations\n\nWhat a rule file can read, besides the [lints](lints.md). `shadelog rules NAME` prints the \
         same pages, and [language.md](language.md) describes the language.\n\n## Types\n\n| Type | Within | Meaning |\n|---|---|---|\n"
    );
    for of in declared_types(rules) {
        let values: Vec<_> = of
            .values()
            .map(|value| format!("`{}`", quote(value)))
            .collect();
        let meaning = cell(&format!("{} {}", summary(of.doc()), values.join(", ")));
        page += &format!(
            "| `{}` | `{}` | {} |\n",
            of.name(),
            of.parent().map_or("", Type::name),
            meaning.trim_end()
        );
    }
    let public = rules
        .program()
        .relations()
        .filter(|&relation| relation.is_public() && Lint::of(relation).is_none());
    let (facts, library): (Vec<_>, Vec<_>) = public.partition(|relation| relation.span().file == 0);
    for (heading, relations) in [("Facts", facts), ("Library", library)] {
        let index: Vec<_> = relations
            .iter()
            .map(|relation| format!("[`{0}`](#{0})", relation.name()))
            .collect();
        page += &format!("\n## {heading}\n\n{}\n", index.join(" · "));
        page.extend(relations.into_iter().map(|it| relation(rules, it)));
    }
    page
}

fn relation(rules: &Rules, relation: Relation) -> String {
    let mut section = format!(
        "\n### {}\n\n{}\n\nFormats: {}.\n\n| Column | Type | Meaning |\n|---|---|---|\n",
        relation.name(),
        relation.doc(),
        rules.formats(relation)
    );
    for column in relation.columns() {
        section += &format!(
            "| `{}` | `{}` | {} |\n",
            column.name,
            column.of.name(),
            cell(column.doc)
        );
    }
    section
}

fn declared_types(rules: &Rules) -> impl Iterator<Item = Type<'_>> {
    rules
        .program()
        .types()
        .filter(|of| of.is_public() && of.parent().is_some())
}

/// The first paragraph of `doc`, fit for a table.
fn cell(doc: &str) -> String {
    summary(doc).replace('|', "\\|")
}
