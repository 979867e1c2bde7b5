//! Checks a module of naga that is in memory.

use std::fmt::{self, Write};
use std::sync::Arc;

use shadelog_driver::workers::with_full_stack;
use shadelog_facts::{InputError, Module, Node};
use shadelog_naga::Ir;
use shadelog_rules::{Analysis, Detail, Finding, Rules, Severity};

/// The most findings that a report spells out.
const MAX_FINDINGS: usize = 50;
/// The notes that are shown from each end of a finding's chain.
const CHAIN_END: usize = 10;

/// Checks the handles, `Emit`s and uniformity of `module`.
///
/// naga's validator accepts some broken modules and panics on others. This assumes nothing of a
/// module and says what is wrong with it, so the test of a front end or a pass can assert in one
/// call that its output is sound:
///
/// ```
/// let mut module = naga::front::wgsl::parse_str(
///     "var<private> x: u32;
///      @compute @workgroup_size(1) fn main() { x = ~x; }",
/// )?;
/// shadelog::check(&module)?;
///
/// // A faulty pass leaves the load of `x` out of its `Emit`.
/// let main = &mut module.entry_points[0].function;
/// for statement in main.body.iter_mut() {
///     if let naga::Statement::Emit(range) = statement {
///         range.next();
///     }
/// }
/// let report = shadelog::check(&module).unwrap_err().to_string();
/// assert!(report.starts_with("unemitted_expression: `entry_points[0].expressions[2]`"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails where `shadelog analyze` would for the same module: on a finding of severity `error`, or a
/// module beyond the limits. Warnings, such as those for unused items, pass.
pub fn check(module: &naga::Module) -> Result<(), Unsound> {
    match with_full_stack(|| report(module)) {
        Ok(report) if report.is_empty() => Ok(()),
        Ok(report) => Err(Unsound(report)),
        Err(refusal) => Err(Unsound(format!("invalid_input: {}", refusal.message))),
    }
}

/// What is wrong with a module. `Display` and `Debug` both give the report, so `unwrap` shows it
/// well. Each finding starts a line with its lint's name; the rest of the wording may change.
pub struct Unsound(String);

impl fmt::Display for Unsound {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.trim_end())
    }
}

impl fmt::Debug for Unsound {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the module is unsound\n{self}")
    }
}

impl std::error::Error for Unsound {}

/// The errors in `module`, as text.
fn report(module: &naga::Module) -> Result<String, Box<InputError>> {
    let ir = Ir::copy(module).map_err(|error| InputError::new(error.message))?;
    let rules = Rules::built_in();
    let lints = || rules.lints().filter(|lint| lint.is_on_by_default());
    let selection = rules.select(lints().map(|lint| lint.id()));
    let lowered = shadelog_naga::lower("module", &Arc::new(ir), selection.wanted())?;
    let mut analysis = Analysis::new(&rules, &selection, lowered);

    let mut errors = Vec::new();
    for lint in lints() {
        errors.extend(analysis.findings(lint)?);
    }
    errors.retain(|finding| finding.severity == Severity::Error);
    let more = errors.len().saturating_sub(MAX_FINDINGS);
    let mut report = String::new();
    for finding in errors.into_iter().take(MAX_FINDINGS) {
        report += &tell(finding, &mut analysis)?;
    }
    if more > 0 {
        _ = write!(report, "and {more} more");
    }
    Ok(report)
}

fn tell(finding: Finding, analysis: &mut Analysis) -> Result<String, Box<InputError>> {
    let story = analysis.story(finding.fact, Detail::Ends(CHAIN_END))?;
    let module = analysis.module();
    let mut text = format!(
        "{}: {}\n{}",
        finding.lint,
        finding.message,
        excerpt(module, finding.at)
    );
    for (index, note) in story.notes.iter().enumerate() {
        if index == CHAIN_END && story.omitted > 0 {
            _ = writeln!(text, "  ({} more notes)", story.omitted);
        }
        _ = write!(
            text,
            "  note: {}\n{}",
            note.message,
            excerpt(module, note.at)
        );
    }
    if let Some(help) = story.help.or(finding.help) {
        _ = writeln!(text, "  help: {help}");
    }
    Ok(text)
}

/// The line of the listing that holds `node`.
fn excerpt(module: &Module, node: Node) -> String {
    module.locate(node).map_or_else(String::new, |place| {
        format!(
            "    {} | {}\n",
            place.entity.as_deref().unwrap_or_default(),
            place.text()
        )
    })
}
