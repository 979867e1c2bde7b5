//! Generates the typed writers from the schema, so that the schema is the only copy.

use std::fmt::Write;
use std::path::Path;
use std::{env, error::Error, fs, io};

use shadelog_datalog::{Layer, Primitive, Program, Relation, Source, Symbol, Type, compile};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=schema");
    let schema = join("schema")?;
    let out = env::var("OUT_DIR")?;
    fs::write(Path::new(&out).join("schema.dl"), &schema)?;
    fs::write(
        Path::new(&out).join("schema.rs"),
        generate(&parse(&schema)?)?,
    )?;
    Ok(())
}

/// The rule files of `folder` as one text, in order of name.
fn join(folder: &str) -> io::Result<String> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "dl"));
    paths.sort();
    let texts = paths.iter().map(fs::read_to_string);
    Ok(texts.collect::<io::Result<Vec<_>>>()?.join("\n"))
}

fn parse(text: &str) -> Result<Program, String> {
    let schema = Source {
        name: "schema.dl",
        text,
        layer: Layer::BuiltIn,
    };
    let compiled = compile(&[schema]);
    for mistake in compiled.diagnostics {
        let line = text.lines().nth(schema.position(mistake.span.start).0 - 1);
        println!(
            "cargo::error={}, in: {}",
            mistake.message,
            line.unwrap_or_default()
        );
    }
    compiled.program.ok_or("the schema has mistakes".into())
}

/// How Rust knows the values of a type of the schema.
enum Form {
    Number,
    Unsigned,
    Float,
    Symbol,
    AnyNode,
    /// A newtype of `Node`.
    Node,
    /// An enum whose discriminants are its symbols.
    Word,
    /// Front ends write no terms.
    Term,
}

impl Form {
    fn of(of: Type) -> Self {
        let is_node =
            std::iter::successors(Some(of), |of| of.parent()).any(|it| it.name() == "Node");
        match of.primitive() {
            Primitive::Number if is_node && of.is_distinct() && of.name() != "Node" => Self::Node,
            Primitive::Number if is_node => Self::AnyNode,
            Primitive::Number => Self::Number,
            Primitive::Unsigned => Self::Unsigned,
            Primitive::Float => Self::Float,
            Primitive::Symbol if of.is_distinct() && of.values().len() > 0 => Self::Word,
            Primitive::Symbol => Self::Symbol,
            Primitive::Record => Self::Term,
        }
    }
}

fn generate(schema: &Program) -> Result<String, Box<dyn Error>> {
    let (mut code, mut words) = (String::new(), 0);
    for of in schema.types() {
        match Form::of(of) {
            Form::Node => writeln!(code, "node_subtype!({});", of.name())?,
            Form::Word => {
                write!(code, "word_type!({}:", of.name())?;
                for word in of.values() {
                    let Symbol(index) = schema.symbols().find(word).ok_or(word)?;
                    write!(code, " {} = {index}", camel_case(word))?;
                    words = words.max(index + 1);
                }
                writeln!(code, ");")?;
            }
            _ => {}
        }
    }
    let words = Vec::from_iter((0..words).map(|index| schema.symbols().text(Symbol(index))));
    writeln!(code, "pub(crate) const WORDS: &[&str] = &{words:?};")?;

    write!(code, "relations!(")?;
    for relation in schema.relations() {
        let (name, arity) = (relation.name(), relation.columns().len());
        write!(code, "{} {name:?} {arity} ", camel_case(name))?;
    }
    let writers = schema
        .relations()
        .map(writer)
        .collect::<Result<String, _>>()?;
    writeln!(code, ");\nimpl Facts {{\n{writers}}}")?;
    Ok(code)
}

/// The method of `Facts` that adds a row to `relation`.
fn writer(relation: Relation) -> Result<String, String> {
    let (name, mut parameters, mut cells) = (relation.name(), String::new(), Vec::new());
    for column in relation.columns() {
        let (parameter, to_cell) = match Form::of(column.of) {
            Form::Number => ("i32", " as u32"),
            Form::Unsigned => ("u32", ""),
            Form::Float => ("f32", ".to_bits()"),
            Form::Symbol => ("Symbol", ".0"),
            Form::AnyNode => ("impl Into<Node>", ".into().0"),
            Form::Node => (column.of.name(), ".0.0"),
            Form::Word => (column.of.name(), " as u32"),
            Form::Term => return Err(format!("a column of `{name}` holds terms")),
        };
        parameters += &format!(", r#{}: {parameter}", column.name);
        cells.push(format!("r#{}{to_cell}", column.name));
    }
    Ok(format!(
        "/// Adds a row to `{name}`.\n#[inline]\npub fn r#{name}(&mut self{parameters}) \
         {{ self.push(Relation::{}, [{}]) }}\n",
        camel_case(name),
        cells.join(", ")
    ))
}

fn camel_case(name: &str) -> String {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    name.split('_').map(capitalised).collect()
}
