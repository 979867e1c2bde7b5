//! Relations as delimited text, laid out as Soufflé lays them out.

mod read;
mod stream;
mod write;

use shadelog_datalog::{Argument, Direction, Directive, Program};
use shadelog_rules::Places;

use crate::diagnostic::Diagnostic;
use crate::outcome::Failure;

type Mistake = Box<shadelog_datalog::Diagnostic>;

const PARAMETERS: [&str; 6] = [
    "IO",
    "filename",
    "delimiter",
    "headers",
    "rfc4180",
    "columns",
];

/// Where a relation's rows are, and how they are written.
pub struct Layout {
    /// `None` for a standard stream.
    pub file: Option<String>,
    delimiter: String,
    headers: bool,
    quoting: Quoting,
    /// For each column of the relation, the field of a line that holds it.
    fields: Vec<usize>,
}

/// Which symbols are written in double quotes, with those inside them doubled.
#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Never,
    WhereNeeded,
    Always,
}

impl Layout {
    /// The parameters of an `.input` that reads what [`Layout::exact`] writes.
    pub const EXACT: &str = r#"rfc4180=true, delimiter="\t""#;

    /// Tab-separated rows that keep any symbol intact.
    pub fn exact() -> Self {
        Self {
            file: None,
            delimiter: "\t".into(),
            headers: false,
            quoting: Quoting::WhereNeeded,
            fields: Vec::new(),
        }
    }

    /// The layout that the parameters of `directive` ask for.
    pub fn of(directive: &Directive) -> Result<Self, Mistake> {
        let (relation, reads) = (directive.relation, directive.direction == Direction::Input);
        let mut layout = Self {
            file: Some(format!(
                "{}.{}",
                relation.name(),
                if reads { "facts" } else { "csv" }
            )),
            quoting: Quoting::Never,
            fields: (0..relation.columns().len()).collect(),
            ..Self::exact()
        };
        let mut delimiter = None;
        for &Argument {
            name, text, span, ..
        } in &directive.parameters
        {
            let error = |message: String| shadelog_datalog::Diagnostic::error(span, message);
            let refuse = |expected: &str| Err(error(format!("`{name}` must be {expected}")).into());
            match (name, text) {
                ("IO", "file") => {}
                ("IO", "stdin") if reads => layout.file = None,
                ("IO", "stdout") if !reads => layout.file = None,
                ("IO", _) => {
                    return refuse(if reads {
                        "`file` or `stdin`"
                    } else {
                        "`file` or `stdout`"
                    });
                }
                ("filename", _) => layout.file = layout.file.and(Some(text.to_owned())),
                ("delimiter", "") => return refuse("some text"),
                ("delimiter", _) => delimiter = Some(text),
                ("headers", "true" | "false") => layout.headers = text == "true",
                ("rfc4180", "true") => layout.quoting = Quoting::Always,
                ("rfc4180", "false") => {}
                ("headers" | "rfc4180", _) => return refuse("`true` or `false`"),
                ("columns", _) if !reads => {
                    return Err(error("only `.input` takes `columns`".into()).into());
                }
                ("columns", _) => match text
                    .split(':')
                    .map(str::parse)
                    .collect::<Result<Vec<usize>, _>>()
                {
                    Ok(fields) if fields.len() == layout.fields.len() => layout.fields = fields,
                    _ => return refuse("a field's number for each column, as in \"1:0\""),
                },
                _ => {
                    let unknown = error(format!("unknown parameter `{name}`"));
                    return Err(unknown
                        .help(format!("there are `{}`", PARAMETERS.join("`, `")))
                        .suggest(name, PARAMETERS)
                        .into());
                }
            }
        }
        let usual = if layout.quoting == Quoting::Never {
            "\t"
        } else {
            ","
        };
        layout.delimiter = delimiter.unwrap_or(usual).to_owned();
        Ok(layout)
    }
}

/// A mistake in `program`, or the reason that one of its rules was stopped.
pub fn failure(program: &Program, error: shadelog_datalog::Diagnostic) -> Failure {
    Diagnostic::refusal("", Places::new(program.sources()).error(error)).into()
}
