//! One line for each diagnostic, in the form that editors and `grep` know.

use std::io::{self, Write};

use miette::GraphicalTheme;

use crate::diagnostic::{Diagnostic, Place, Severity};
use crate::text::{Lines, escape};

pub fn write(
    out: &mut dyn Write,
    diagnostics: &[&Diagnostic],
    theme: &GraphicalTheme,
) -> io::Result<()> {
    let mut lines = Lines::default();
    for diagnostic in diagnostics {
        writeln!(out, "{}", line(diagnostic, &mut lines, theme))?;
    }
    Ok(())
}

/// `file:line:column: severity[rule]: message`
pub fn line(diagnostic: &Diagnostic, lines: &mut Lines, theme: &GraphicalTheme) -> String {
    let headline = headline(diagnostic, theme);
    match lines.address(&diagnostic.place) {
        Some(address) => format!("{address}: {headline}"),
        None => headline,
    }
}

/// `severity[rule]: message`
pub fn headline(diagnostic: &Diagnostic, theme: &GraphicalTheme) -> String {
    let style = match diagnostic.severity {
        Severity::Error => theme.styles.error,
        Severity::Warning => theme.styles.warning,
        Severity::Info => theme.styles.advice,
    };
    let severity = diagnostic.severity.word();
    let kind = match diagnostic.place {
        Place::Nowhere => severity.to_owned(),
        _ => format!("{severity}[{}]", escape(&diagnostic.rule)),
    };
    format!("{}: {}", style.style(kind), escape(&diagnostic.headline()))
}
