//! The arguments that several commands share, and what they are to the driver.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadelog_driver::files::read;
use shadelog_driver::input::Input;
use shadelog_driver::outcome::Failure;
use shadelog_driver::project::{self, Define, Workspace};
use shadelog_driver::report;
use shadelog_native::Disk;

// The options of every command that applies rules to a module.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Rules and flags")]
pub struct Options {
    /// Load a rule file, or those in a folder
    #[arg(long, value_name = "PATH")]
    pub rules: Vec<PathBuf>,

    /// Set a flag for `@if` and `#if`, or the value of a name
    #[arg(long, value_name = "FLAG[=VALUE]")]
    define: Vec<Define>,

    /// Stop when the rules have derived this many rows for one module
    #[arg(long, value_name = "ROWS", default_value_t = shadelog_rules::DEFAULT_ROW_LIMIT)]
    pub row_limit: u32,
}

impl Options {
    /// The projects on the disk, under these options.
    pub fn workspace(&self, levels: impl Into<project::Levels>) -> Workspace {
        let options = project::Options {
            rules: self.rules.clone(),
            defines: self.define.clone(),
            row_limit: self.row_limit,
        };
        Workspace::new(Arc::new(Disk), options, levels.into())
    }
}

// The options that set the levels of lints.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Lint levels")]
pub struct Levels {
    /// Turn on a lint that is off by default, or `all` of them
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    enable: Vec<String>,

    /// Turn off a lint, or `all` that no other option names
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    allow: Vec<String>,

    /// Report a lint as a warning
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    warn: Vec<String>,

    /// Report a lint, or all `warnings`, as errors
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    deny: Vec<String>,
}

impl From<Levels> for project::Levels {
    fn from(levels: Levels) -> Self {
        Self {
            enable: levels.enable,
            allow: levels.allow,
            warn: levels.warn,
            deny: levels.deny,
            as_declared: false,
        }
    }
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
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
    pub fn report(self) -> report::Format {
        match self {
            Self::Human => report::Format::Human,
            Self::Short => report::Format::Short,
            Self::Json => report::Format::Json,
            Self::Sarif => report::Format::Sarif,
            Self::Github => report::Format::Github,
        }
    }
}

/// The input that an argument names: a file or a folder, or standard input for `-`.
pub fn input(argument: &Path, stdin_name: Option<&Path>) -> Result<Input, Failure> {
    if argument != "-" {
        return Ok(Input::named(argument));
    }
    let path = path(argument, stdin_name);
    Ok(Input::given(path, stdin(&path.to_string_lossy())?))
}

/// The path of that input.
pub fn path<'a>(argument: &'a Path, stdin_name: Option<&'a Path>) -> &'a Path {
    match argument == "-" {
        true => stdin_name.unwrap_or("<stdin>".as_ref()),
        false => argument,
    }
}

/// The bytes of standard input, up to just past the limit. Diagnostics call it `name`.
fn stdin(name: &str) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let read = shadelog_native::stdin()
        .take(read::LIMIT + 1)
        .read_to_end(&mut bytes);
    read.map_err(|error| read::unreadable(name, &error))?;
    Ok(bytes)
}
