//! Plain Datalog programs, whose rows come from files rather than from a shader.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use shadelog_datalog::{Database, Direction, Directive, Layer, Program, Relation, Source, compile};
use shadelog_driver::explain::diagnostic;
use shadelog_driver::files::read;
use shadelog_driver::outcome::Failure;
pub use shadelog_driver::table::{Layout, failure};
use shadelog_driver::text::escape;
use shadelog_native::{Disk, Stream, stdin};
use shadelog_rules::Places;

use crate::terminal;

/// Compiles the files at `paths` as one program, perhaps with a `query`, and prints its warnings.
pub fn load(paths: &[PathBuf], query: Option<&str>) -> Result<Program, Failure> {
    let files = paths
        .iter()
        .map(|path| read::text(&Disk, path, &path.to_string_lossy()));
    let files: Vec<_> = files.collect::<Result<_, _>>()?;
    let written = files.iter().map(|file| Source {
        name: &file.name,
        text: &file.text,
        layer: Layer::User,
    });
    let sources: Vec<_> = written.chain(query.map(Source::query)).collect();
    let compiled = compile(&sources);
    let places = Places::new(sources);
    let diagnostics: Vec<_> = compiled
        .diagnostics
        .into_iter()
        .map(|one| diagnostic(&places, one))
        .collect();
    match compiled.program {
        Some(program) => {
            terminal::aside(&diagnostics);
            Ok(program)
        }
        None => Err(diagnostics.into()),
    }
}

/// A database that holds the rows of every `.input`, whose files are in `folder`.
pub fn open<'p>(
    program: &'p Program,
    folder: &Path,
    row_limit: u32,
) -> Result<Database<'p>, Failure> {
    let mut database = Database::new(program);
    database.set_functors(Box::<shadelog_rules::Solving>::default());
    database.set_row_limit(row_limit);
    let inputs = program
        .directives()
        .filter(|directive| directive.direction == Direction::Input);
    let faults = inputs.filter_map(|input| read_input(&mut database, &input, folder).err());
    let faults: Vec<_> = faults.flat_map(|failure| failure.0).collect();
    if faults.is_empty() {
        Ok(database)
    } else {
        Err(faults.into())
    }
}

fn read_input(database: &mut Database, input: &Directive, folder: &Path) -> Result<(), Failure> {
    let layout = Layout::of(input).map_err(|error| failure(database.program(), *error))?;
    let Some(file) = &layout.file else {
        return layout.read("<stdin>", &mut stdin(), input.relation, database);
    };
    let path = folder.join(file);
    let name = path.to_string_lossy();
    read::length(&Disk, &path, &name)?;
    let mut file = Disk
        .open(&path)
        .map_err(|error| read::unreadable(&name, &error))?;
    layout.read(&name, &mut file, input.relation, database)
}

/// Writes the rows of `relation` to standard output, which gets no control characters if it is a terminal.
pub fn print(
    out: &mut dyn Write,
    layout: &Layout,
    relation: Relation,
    database: &Database,
) -> io::Result<()> {
    if !Stream::Output.is_terminal() {
        return layout.write(out, relation, database);
    }
    let mut rows = Vec::new();
    layout.write(&mut rows, relation, database)?;
    String::from_utf8_lossy(&rows)
        .lines()
        .try_for_each(|row| writeln!(out, "{}", escape(row)))
}
