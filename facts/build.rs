//! Generates the typed writers from the schema, so that the schema is the only copy.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::{env, error::Error, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=schema");
    let schema = join("schema")?;
    let out = env::var("OUT_DIR")?;
    fs::write(Path::new(&out).join("schema.dl"), &schema)?;
    fs::write(Path::new(&out).join("schema.rs"), generate(&schema)?)?;
    Ok(())
}

/// The rule files of `folder` as one text, in order of name. A type comes before its uses.
fn join(folder: &str) -> io::Result<String> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "dl"));
    paths.sort();
    let texts = paths.iter().map(fs::read_to_string);
    Ok(texts.collect::<io::Result<Vec<_>>>()?.join("\n"))
}

/// How a writer takes a column, and how it turns the argument `$` into a cell.
struct Column {
    parameter: String,
    cell: &'static str,
}

#[derive(Default)]
struct Generator<'a> {
    columns: BTreeMap<&'a str, Column>,
    words: Vec<&'a str>,
    relations: Vec<(&'a str, usize)>,
    types: String,
    writers: String,
}

fn generate(schema: &str) -> Result<String, Box<dyn Error>> {
    let lines = schema
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with("//") && !line.starts_with("@[like("));
    let code = lines.collect::<Vec<_>>().join("\n");
    let mut generator = Generator::default();
    generator.column("number", "i32", "$ as u32");
    generator.column("float", "f32", "$.to_bits()");
    generator.column("symbol", "Symbol", "$.0");
    generator.column("Node", "impl Into<Node>", "$.into().0");

    // Each piece is one declaration, followed by the annotations of the next.
    let mut values = None;
    for piece in code.split("\n.") {
        if let Some(rest) = piece.strip_prefix("type ") {
            let words: Vec<_> = rest.split_whitespace().collect();
            match words[1] {
                "=" => generator.column(words[0], "Symbol", "$.0"),
                _ => generator.subtype(words[0], words[2], values)?,
            }
        } else if let Some(rest) = piece.strip_prefix("decl ") {
            let (name, rest) = rest.split_once('(').ok_or("a `.decl` lacks its columns")?;
            generator.relation(name, rest.split(')').next().unwrap_or_default())?;
        }
        values = piece.split_once("@[values(").map(|(_, list)| list);
    }
    Ok(generator.finish()?)
}

impl<'a> Generator<'a> {
    fn column(&mut self, name: &'a str, parameter: &str, cell: &'static str) {
        let parameter = parameter.to_owned();
        self.columns.insert(name, Column { parameter, cell });
    }

    fn subtype(&mut self, name: &'a str, base: &str, values: Option<&'a str>) -> std::fmt::Result {
        match (base, values) {
            ("Node", _) => {
                self.column(name, name, "$.0.0");
                writeln!(self.types, "node_subtype!({name});")
            }
            ("symbol", Some(list)) => {
                self.column(name, name, "$ as u32");
                write!(self.types, "word_type!({name}:")?;
                for word in list.split('"').skip(1).step_by(2) {
                    let index = self.words.iter().position(|&known| known == word);
                    let index = index.unwrap_or_else(|| {
                        self.words.push(word);
                        self.words.len() - 1
                    });
                    write!(self.types, " {} = {index}", camel_case(word))?;
                }
                writeln!(self.types, ");")
            }
            _ => Ok(()),
        }
    }

    fn relation(&mut self, name: &'a str, columns: &str) -> Result<(), Box<dyn Error>> {
        let (mut parameters, mut cells) = (String::new(), Vec::new());
        for (label, ty) in columns.split(',').filter_map(|c| c.split_once(':')) {
            let column = self
                .columns
                .get(ty.trim())
                .ok_or(format!("unknown type `{ty}`"))?;
            let label = format!("r#{}", label.trim());
            write!(parameters, ", {label}: {}", column.parameter)?;
            cells.push(column.cell.replace('$', &label));
        }
        self.relations.push((name, cells.len()));
        writeln!(
            self.writers,
            "/// Adds a row to `{name}`.\n#[inline]\npub fn r#{name}(&mut self{parameters}) \
             {{ self.push(Relation::{}, [{}]) }}",
            camel_case(name),
            cells.join(", ")
        )?;
        Ok(())
    }

    fn finish(self) -> Result<String, std::fmt::Error> {
        let mut code = self.types;
        write!(code, "relations!(")?;
        for (name, arity) in self.relations {
            write!(code, "{} {name:?} {arity} ", camel_case(name))?;
        }
        writeln!(
            code,
            ");\npub(crate) const WORDS: &[&str] = &{:?};",
            self.words
        )?;
        writeln!(code, "impl Facts {{\n{}}}", self.writers)?;
        Ok(code)
    }
}

fn camel_case(name: &str) -> String {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    name.split('_').map(capitalised).collect()
}
