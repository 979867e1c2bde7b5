//! The calls about one shader. Each takes its path and those of the rule files, and gives JSON.
//! A refusal is thrown, as the text that the command would print.

use std::io::{self, Write};
use std::sync::Arc;

use serde_json::json;
use shadelog_driver::analysis::{self, Batch, Subject, Timings};
use shadelog_driver::baseline::Baselines;
use shadelog_driver::diagnostic::Diagnostic;
use shadelog_driver::explain::{Answers, Explainer, Proofs, Topic};
use shadelog_driver::files::read;
use shadelog_driver::fix::{Fixed, Safety};
use shadelog_driver::input::{self, Exclude, Input};
use shadelog_driver::outcome::Failure;
use shadelog_driver::project::{Levels, Options, Workspace};
use shadelog_driver::report::{Colour, Format, json};
use shadelog_driver::workers::{Serial, with_full_stack};
use shadelog_native::Disk;
use wasm_bindgen::prelude::*;

/// The JSON report and the human one, with the warnings about the rules among their diagnostics.
#[wasm_bindgen]
pub fn check(path: &str, rules: Vec<String>) -> Vec<String> {
    let found = open(path, rules, |workspace, input| {
        let found = input::find(workspace, vec![input], Exclude::Walked, &Serial);
        let warnings = analysis::load_rules(workspace, &found.inputs)?;
        let batch = Batch {
            workspace,
            detail: Format::Json.detail(),
            baselines: Baselines::Configured,
            workers: &Serial,
            timings: &Timings::default(),
            progress: &|_| (),
        };
        Ok([warnings, batch.run(found)?.diagnostics].concat())
    });
    let found = found.unwrap_or_else(|failure| failure.0);
    vec![report(Format::Json, &found), report(Format::Human, &found)]
}

/// The text with the fixes that pass their check, or `null` if there are none.
#[wasm_bindgen]
pub fn fix(path: &str, rules: Vec<String>, with_unsafe: bool) -> Result<String, JsError> {
    let most = match with_unsafe {
        true => Safety::Unsafe,
        false => Safety::Safe,
    };
    let fixed = open(path, rules, |workspace, input| {
        let subject = subject(workspace, &input)?;
        workspace.ruleset(&subject.project)?;
        Ok(subject.fixed(most))
    });
    let document =
        |it: Fixed| json!({"text": it.text, "fixed": it.count, "done": !it.is_cut_short});
    Ok(json!(fixed.map_err(refusal)?.map(document)).to_string())
}

/// The proofs of the findings of `lint` that start at `line` and `column`.
#[wasm_bindgen]
pub fn prove(
    path: &str,
    rules: Vec<String>,
    lint: &str,
    line: usize,
    column: usize,
) -> Result<String, JsError> {
    ask(path, rules, Topic::Findings, Some(line), |explainer| {
        let facts = explainer.findings_at(line, Some(column), Some(lint))?;
        let proofs = Proofs::of(explainer, &facts, None)?.document(explainer);
        Ok(text(|out| json::write_value(out, &proofs)))
    })
}

/// The rows that satisfy the rule body `body`.
#[wasm_bindgen]
pub fn query(path: &str, rules: Vec<String>, body: &str) -> Result<String, JsError> {
    ask(path, rules, Topic::Query(body), None, |explainer| {
        let answers = Answers::of(explainer)?.document(explainer)?;
        Ok(text(|out| json::write_value(out, &answers)))
    })
}

fn ask(
    path: &str,
    rules: Vec<String>,
    topic: Topic,
    line: Option<usize>,
    answer: impl FnOnce(&mut Explainer) -> Result<String, Failure>,
) -> Result<String, JsError> {
    let answered = open(path, rules, |workspace, input| {
        let subject = subject(workspace, &input)?;
        let ruleset = workspace.ruleset_with(&subject.project, topic.query())?;
        let mut explainer = Explainer::of_module(workspace, &subject, &ruleset, topic, line)?;
        answer(&mut explainer)
    });
    answered.map_err(refusal)
}

fn open<T>(
    path: &str,
    rules: Vec<String>,
    work: impl FnOnce(&Workspace, Input) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let options = Options {
        rules: rules.into_iter().map(Into::into).collect(),
        ..Options::default()
    };
    let workspace = Workspace::new(Arc::new(Disk), options, Levels::default());
    let input = Input::given(path, read::bytes(&Disk, path.as_ref(), path)?);
    with_full_stack(|| work(&workspace, input))
}

fn subject<'a>(workspace: &'a Workspace, input: &Input) -> Result<Subject<'a>, Failure> {
    let file = workspace.files.locate(&input.path);
    Subject::new(workspace, file, input.read(&Disk)?)
}

fn refusal(Failure(reasons): Failure) -> JsError {
    JsError::new(report(Format::Human, &reasons).trim_end())
}

fn report(format: Format, diagnostics: &[Diagnostic]) -> String {
    text(|out| format.write(out, diagnostics, Colour::Off, &Serial))
}

fn text(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("memory can be written to");
    String::from_utf8(bytes).expect("reports are UTF-8")
}
