//! The output formats.

mod excerpt;
mod fingerprint;
mod github;
mod human;
pub mod json;
mod preview;
mod sarif;
mod short;
mod summary;

use std::io::{self, Write};

use miette::GraphicalTheme;
use shadelog_rules::Detail;
pub use summary::{summary, unfixed};

use crate::diagnostic::Diagnostic;
use crate::workers::Workers;

/// How diagnostics are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Source excerpts, with the chain of causes.
    Human,
    /// One line for each finding.
    Short,
    /// One JSON document.
    Json,
    /// SARIF 2.1.0, for code scanning.
    Sarif,
    /// Annotations for GitHub Actions.
    Github,
}

/// Whether a report may hold a terminal's codes for colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// It may.
    On,
    /// It is plain text.
    Off,
}

impl Format {
    /// How much it shows of a finding's story, if anything.
    pub fn detail(self) -> Option<Detail> {
        match self {
            Self::Human => Some(Detail::Ends(human::CHAIN_END)),
            Self::Short => None,
            Self::Sarif => Some(Detail::Ends(sarif::CHAIN_END)),
            Self::Json | Self::Github => Some(Detail::All),
        }
    }

    /// Whether a closing line of counts belongs after it.
    pub fn is_for_people(self) -> bool {
        matches!(self, Self::Human | Self::Short)
    }

    /// Writes `diagnostics` in order of place.
    pub fn write<'a>(
        self,
        out: &mut dyn Write,
        diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
        colour: Colour,
        workers: &dyn Workers,
    ) -> io::Result<()> {
        let mut sorted = Vec::from_iter(diagnostics);
        sorted.sort_by_key(|diagnostic| diagnostic.key());
        let theme = match colour {
            Colour::On => GraphicalTheme::unicode(),
            Colour::Off => GraphicalTheme::unicode_nocolor(),
        };
        match self {
            Self::Human => human::write(out, &sorted, theme, workers),
            Self::Short => short::write(out, &sorted, &theme),
            Self::Json => json::write(out, &sorted),
            Self::Sarif => sarif::write(out, &sorted),
            Self::Github => github::write(out, &sorted),
        }
    }
}
