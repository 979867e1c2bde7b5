//! `shadelog test`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shadelog_driver::analysis::across::Whole;
use shadelog_driver::analysis::{self, Subject, Timings};
use shadelog_driver::diagnostic::Diagnostic;
use shadelog_driver::expectations::Expectations;
use shadelog_driver::files::{FileSystem, Kind};
use shadelog_driver::input::{self, Exclude, Form, Input, Provenance};
use shadelog_driver::outcome::{Failure, Outcome, Status};
use shadelog_driver::project::{self, Levels, Workspace};
use shadelog_driver::text::count;
use shadelog_native::{Disk, Threads};

use crate::options::{self, Format, Options};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// Shaders with `// expect: NAME` comments, or folders of them and of rule files
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// How to print the failures
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    options: Options,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    expected: usize,
    failures: Vec<Diagnostic>,
}

pub fn run(args: Args) -> Outcome {
    let mut tally = Tally::default();
    for (rules, inputs) in suites(&args, &mut tally.failures)? {
        let mut options = args.options.clone();
        options.rules.extend(rules);
        let workspace = options.workspace(Levels::as_declared());
        terminal::aside(&analysis::load_rules(&workspace, &inputs)?);
        for input in &inputs {
            let (expected, failures) =
                check(&workspace, input, args.format).unwrap_or_else(|why| (0, why.0));
            tally.expected += expected;
            tally.passed += usize::from(failures.is_empty());
            tally.failed += usize::from(!failures.is_empty());
            tally.failures.extend(failures);
        }
    }
    let status = terminal::report(args.format.report(), &analysis::merge(tally.failures))?;
    if args.format.report().is_for_people() {
        let files = count(tally.passed + tally.failed, "file");
        let expected = count(tally.expected, "expected finding");
        let verdict = match status {
            Status::Passed => "all passed".to_owned(),
            _ => format!("{} passed, {} failed", tally.passed, tally.failed),
        };
        terminal::eprint(|out| writeln!(out, "Tested {files} with {expected}: {verdict}."));
    }
    Ok(status)
}

/// The shaders to test, grouped by the rule files beside them.
fn suites(
    args: &Args,
    faults: &mut Vec<Diagnostic>,
) -> Result<BTreeMap<Vec<PathBuf>, Vec<Input>>, Failure> {
    // Fixtures are full of findings, so a project is likely to exclude them from its own analysis.
    let workspace = args.options.workspace(Levels::default());
    let given = args.paths.iter().map(|path| options::input(path, None));
    let given = given.collect::<Result<_, _>>()?;
    let found = input::find(&workspace, given, Exclude::Nothing, &Threads);
    faults.extend(found.faults);
    let mut suites: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for input in found.inputs {
        let rules = match input.provenance {
            Provenance::Walked if !is_fixture(&input) => continue,
            Provenance::Walked => {
                project::rule_files_in(&Disk, input.path.parent().unwrap_or(Path::new("")))?
            }
            Provenance::Named if args.options.rules.is_empty() => {
                Vec::from_iter(namesake(&input.path))
            }
            Provenance::Named | Provenance::Given => Vec::new(),
        };
        suites.entry(rules).or_default().push(input);
    }
    if suites.is_empty() {
        faults.extend(Failure::message("found no shaders to test").0);
    }
    Ok(suites)
}

/// Whether a search for fixtures finds `input`. All but WGSL must expect something.
fn is_fixture(input: &Input) -> bool {
    Form::of(&input.path) == Some(Form::Wgsl)
        || input.read(&Disk).is_ok_and(|it| Expectations::are_in(&it))
}

/// How many findings `input` expects, and where it is wrong.
fn check(
    workspace: &Workspace,
    input: &Input,
    format: Format,
) -> Result<(usize, Vec<Diagnostic>), Failure> {
    let subject = Subject::new(
        workspace,
        workspace.files.locate(&input.path),
        input.read(&Disk)?,
    )?;
    let ruleset = workspace.ruleset(&subject.project)?;
    let expectations = Expectations::read(&subject.document, &ruleset.lint_names())?;
    let (detail, timings) = (format.report().detail(), Timings::default());
    let mut found = subject.diagnostics(detail, &timings);
    if let Some(whole) = Whole::of(workspace, &subject.project, &timings) {
        let others = companions(workspace, input, &ruleset.lint_names());
        found.extend(whole.findings_in(std::slice::from_ref(input), &others, detail, &Threads));
    }
    let (rules, stem, files) = (&ruleset.rules, stem(&input.path), &workspace.files);
    let mut failures = expectations.compare(found, rules, stem);
    let fixed = files.locate(&input.path.with_added_extension("fixed"));
    if files.is_file(&fixed) {
        failures.extend(expectations.compare_fixed(&subject, &files.text(&fixed)?, rules, stem));
    }
    Ok((expectations.count(), failures))
}

/// The fixtures that make a project with `input`: those in its folder that are named for the same
/// one of `lints`, or like it for none.
fn companions(workspace: &Workspace, input: &Input, lints: &[&str]) -> Vec<Input> {
    let lint = |path: &Path| lints.iter().position(|&it| it == stem(path));
    let folder = workspace.files.locate(&input.path).folder();
    let entries = workspace.files.system().list(&folder).into_iter().flatten();
    let paths = entries.map(|entry| input.path.with_file_name(entry.name));
    let alike = paths.filter(|path| *path != input.path && lint(path) == lint(&input.path));
    alike.map(Input::named).filter(is_fixture).collect()
}

/// The rule file beside `shader` that has its name.
fn namesake(shader: &Path) -> Option<PathBuf> {
    let named = |extension| shader.with_file_name(format!("{}.{extension}", stem(shader)));
    let is_file = |path: &PathBuf| Disk.metadata(path).is_ok_and(|it| it.kind == Kind::File);
    ["dl", "DL"].map(named).into_iter().find(is_file)
}

/// A file's name up to its first dot, which may name a lint.
fn stem(path: &Path) -> &str {
    let prefix = path.file_prefix().and_then(|prefix| prefix.to_str());
    prefix.unwrap_or_default()
}
