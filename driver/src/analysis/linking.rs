//! Takes several SPIR-V modules through the rules together.

use shadelog_facts::{InputError, Node};
use shadelog_rules::{Analysis, Detail};
use shadelog_spirv::Linker;
pub use shadelog_spirv::Product;

use super::findings::{self, stopped_on};
use crate::diagnostic::Diagnostic;
use crate::files::Files;
use crate::input::Input;
use crate::outcome::Failure;
use crate::project::Ruleset;

/// The relation that says what the linked module can do without.
const REPLACEMENTS: &str = "link_replacement";

/// Modules that are being linked.
pub struct Link<'a> {
    ruleset: &'a Ruleset,
    analysis: Analysis<'a>,
    linker: Linker,
    /// The file that a fault of no one module is charged to.
    file: &'a str,
}

impl<'a> Link<'a> {
    /// Reads `inputs`, and fails with the faults of all that cannot be read.
    pub fn new(
        files: &Files,
        ruleset: &'a Ruleset,
        inputs: &'a [Input],
        row_limit: u32,
    ) -> Result<Self, Failure> {
        let (mut modules, mut faults) = (Vec::new(), Vec::new());
        for input in inputs {
            match input.read(files.system()).and_then(|it| it.spirv(files)) {
                Ok(module) => modules.push(module),
                Err(failure) => faults.extend(failure.0),
            }
        }
        if !faults.is_empty() {
            return Err(faults.into());
        }
        // Writing needs its facts whichever lints are on.
        let (linker, module) = Linker::new(modules, ruleset.rules.all_facts());
        let mut analysis = Analysis::new(&ruleset.rules, &ruleset.selection, module);
        analysis.database_mut().set_row_limit(row_limit);
        let file = inputs.first().map_or("", |input| &input.name);
        Ok(Self {
            ruleset,
            analysis,
            linker,
            file,
        })
    }

    /// What the enabled lints say of the modules together.
    pub fn findings(&mut self, detail: Option<Detail>) -> Result<Vec<Diagnostic>, Failure> {
        let found = findings::of_all(
            self.ruleset.enabled(),
            &mut self.analysis,
            self.file,
            detail,
        );
        found.map_err(|stopped| stopped_on(self.file, *stopped).into())
    }

    /// The linked module.
    pub fn binary(&mut self, product: Product) -> Result<Vec<u8>, Failure> {
        let relation = self.ruleset.rules.built_in_relation(REPLACEMENTS);
        let relation = relation.ok_or_else(|| Failure::message("the linking rules are missing"))?;
        let rows = self.analysis.rows(relation.id());
        let rows = rows.map_err(|stopped| stopped_on(self.file, *stopped))?;
        let replacements = Vec::from_iter(rows.map(|(_, row)| (Node(row[0]), Node(row[1]))));
        let refuse = |(file, error): (String, Box<InputError>)| Diagnostic::refusal(&file, *error);
        Ok(self.linker.write(&replacements, product).map_err(refuse)?)
    }
}
