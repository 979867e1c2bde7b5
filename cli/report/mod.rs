//! The output formats.

mod excerpt;
mod github;
mod human;
pub mod json;
mod sarif;
mod short;

use std::io;

use shadelog_rules::Detail;

use crate::diagnostic::Diagnostic;
use crate::outcome::{Outcome, Status};
use crate::terminal;

/// How diagnostics are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Source excerpts, with the chain of causes
    #[default]
    Human,
    /// One line for each finding
    Short,
    /// One JSON document
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

impl Format {
    /// How much it shows of a finding's story, if anything.
    pub fn detail(self) -> Option<Detail> {
        match self {
            Self::Human => Some(Detail::Ends(human::CHAIN_END)),
            Self::Short => None,
            Self::Json | Self::Sarif | Self::Github => Some(Detail::All),
        }
    }

    /// Whether a closing line of counts belongs after it.
    pub fn is_for_people(self) -> bool {
        matches!(self, Self::Human | Self::Short)
    }
}

/// Prints `diagnostics` on standard output in order of place, and gives the status they call for.
pub fn print(format: Format, diagnostics: &[Diagnostic]) -> Outcome {
    let sorted = sorted(diagnostics);
    terminal::print(|out| match format {
        Format::Human => human::write(out, &sorted, terminal::theme(&io::stdout())),
        Format::Short => short::write(out, &sorted, &terminal::theme(&io::stdout())),
        Format::Json => json::write(out, &sorted),
        Format::Sarif => sarif::write(out, &sorted),
        Format::Github => github::write(out, &sorted),
    })?;
    Ok(Status::of(diagnostics))
}

/// Prints `diagnostics` on standard error, apart from the command's result.
pub fn aside(diagnostics: &[Diagnostic]) {
    let sorted = sorted(diagnostics);
    terminal::eprint(|out| human::write(out, &sorted, terminal::theme(&io::stderr())));
}

fn sorted(diagnostics: &[Diagnostic]) -> Vec<&Diagnostic> {
    let mut sorted: Vec<_> = diagnostics.iter().collect();
    sorted.sort_by_key(|diagnostic| diagnostic.key());
    sorted
}
