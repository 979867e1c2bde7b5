//! Built-in lints are the templates that people copy, so each must compile as a user's file.

use shadelog_datalog::Layer;
use shadelog_rules::Rules;

/// These are the validators of the formats. They word what a front end found in ill-formed input,
/// and the form in which it says so is no promise.
fn is_validator(name: &str) -> bool {
    name.starts_with("invalid_") || ["emits.dl", "handles.dl", "linking.dl"].contains(&name)
}

#[test]
fn a_lint_reads_only_what_is_public() {
    let rules = Rules::built_in();
    let (mut copied, mut faults) = (0, Vec::new());
    for source in rules.program().sources() {
        let name = source.name.strip_prefix("rules/lints/");
        if let Some(name) = name.filter(|name| !is_validator(name)) {
            assert_eq!(source.layer, Layer::BuiltIn);
            copied += 1;
            let own = rules.lints().map(|lint| lint.name());
            let own = own.filter(|lint| source.text.contains(&format!(".decl {lint}(")));
            let copy = own.fold(source.text.to_owned(), |text, lint| {
                text.replace(&format!("{lint}("), &format!("my_{lint}("))
            });
            let errors = Rules::load([(name, &*copy)], None).rules.err();
            let messages = errors.into_iter().flatten().map(|error| error.message);
            faults.extend(messages.map(|message| format!("{name}: {message}")));
        }
    }
    faults.dedup();
    assert!(copied > 15 && faults.is_empty(), "{faults:#?}");
}
