//! What the fuzz targets share: the way from a front end's result to findings and their places.

use std::sync::LazyLock;

use shadelog_facts::{InputError, Location, Module, Wanted};
use shadelog_rules::{Analysis, Detail, Rules, Selection};

/// Low, so that a rule that never ends is stopped long before the fuzzer takes it for a hang.
pub const ROW_LIMIT: u32 = 20_000;

static RULES: LazyLock<Rules> = LazyLock::new(Rules::built_in);
static SELECTION: LazyLock<Selection> = LazyLock::new(|| RULES.select_all());

/// Runs every built-in lint on what `lower` makes.
pub fn analyse(lower: impl FnOnce(Wanted) -> Result<Module, Vec<InputError>>) {
    match lower(SELECTION.wanted()) {
        Ok(module) => report(&RULES, Analysis::new(&RULES, &SELECTION, module)),
        Err(errors) => {
            assert!(!errors.is_empty(), "a refusal gives a reason");
            errors.iter().for_each(visit_error);
        }
    }
}

/// Works out all that a report would show.
pub fn report<'r>(rules: &'r Rules, mut analysis: Analysis<'r>) {
    for suppression in &analysis.module().suppressions {
        visit(&suppression.lint);
        visit(&suppression.range);
    }
    if let Err(stopped) = (rules.lints()).try_for_each(|lint| {
        for finding in analysis.findings(lint)? {
            let story = analysis.story(finding.fact, Detail::Ends(4))?;
            let nodes = story.notes.iter().map(|note| note.at).chain([finding.at]);
            let places = nodes.filter_map(|node| analysis.module().locate(node));
            places.for_each(|place| visit(&place));
        }
        Ok::<_, Box<InputError>>(())
    }) {
        visit_error(&stopped);
    }
    analysis.recycle();
}

/// Checks the places of `error`.
pub fn visit_error(error: &InputError) {
    let notes = error.notes.iter().map(|(_, place)| place);
    notes.chain(&error.location).for_each(visit);
}

fn visit(place: &Location) {
    let text = place.source.text.get(place.span.clone());
    assert!(text.is_some(), "{:?} is no part of the text", place.span);
}
