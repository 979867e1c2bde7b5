//! Writes a program, choosing at random among the ways to say the same.

use std::fmt::Write;

use super::model::{Atom, Literal, Model, TYPES, Term, Type, Value};
use crate::generate::Random;

/// The relations are those of the instance `i`, and get their rules from two components.
pub fn program(model: &Model, random: &mut Random, on_demand: bool) -> String {
    let mut writer = Writer {
        random,
        constants: String::new(),
    };
    let mut parts = [String::new(), String::new()];
    for (index, relation) in model.relations.iter().enumerate() {
        let columns = relation.columns.iter().enumerate();
        let columns: Vec<_> = columns
            .map(|(at, of)| format!("c{at}: {}", of.name()))
            .collect();
        if on_demand && writer.random.below(3) > 0 {
            _ = write!(
                parts[0],
                "@[demand(c{})] ",
                writer.random.below(columns.len())
            );
        }
        _ = writeln!(parts[0], ".decl r{index}({})", columns.join(", "));
    }
    for (head, body) in &model.rules {
        let mut body: Vec<_> = body.iter().map(|literal| writer.literal(literal)).collect();
        writer.random.shuffle(&mut body);
        let (head, arrow) = (writer.atom(head), if body.is_empty() { "" } else { " :- " });
        _ = writeln!(
            parts[writer.random.below(2)],
            "{head}{arrow}{}.",
            body.join(", ")
        );
    }
    let ([base, heir], constants) = (parts, writer.constants);
    format!(
        "{TYPES}\n{constants}.comp Base {{\n{base}}}\n.comp Heir<B> : B {{\n{heir}}}\n.init i = Heir<Base>"
    )
}

/// As the engine shows it.
pub fn value(value: &Value) -> String {
    match value {
        Value::Number(number) => number.to_string(),
        Value::Unsigned(number) => number.to_string(),
        Value::Halves(halves) => format!("{:?}", *halves as f32 / 2.0),
        Value::Nil => "nil".into(),
        Value::Term(name, fields) => built(name, fields.iter().map(self::value).collect()),
    }
}

fn built(name: &str, fields: Vec<String>) -> String {
    match (name, fields.join(", ")) {
        ("", fields) => format!("[{fields}]"),
        (_, fields) if fields.is_empty() => format!("${name}"),
        (_, fields) => format!("${name}({fields})"),
    }
}

struct Writer<'a> {
    random: &'a mut Random,
    constants: String,
}

impl Writer<'_> {
    fn literal(&mut self, literal: &Literal) -> String {
        match literal {
            Literal::Atom(atom) => self.atom(atom),
            Literal::Not(atom) => format!("!{}", self.atom(atom)),
            Literal::Matches(a, b, true) => format!("{} = {}", self.term(b), self.term(a)),
            Literal::Matches(a, b, false) => format!("{} != {}", self.term(a), self.term(b)),
            Literal::Less(a, b) => format!("{} < {}", self.term(a), self.term(b)),
            Literal::Range(variable, end) => format!("v{variable} = range(0, {})", self.term(end)),
            Literal::Aggregate(result, operator, target, atom) => {
                match (*operator, self.atom(atom)) {
                    ("count", atom) => format!("v{result} = count : {atom}"),
                    ("mean", atom) => format!("v{result} = to_number(mean v{target} : {atom})"),
                    (_, atom) => format!("v{result} = {operator} v{target} : {atom}"),
                }
            }
        }
    }

    fn atom(&mut self, atom: &Atom) -> String {
        let mut arguments: Vec<_> = atom.arguments.iter().map(|term| self.term(term)).collect();
        if self.random.below(4) == 0 && arguments.iter().any(|it| it != "_") {
            let given = arguments.iter().enumerate().filter(|(_, it)| *it != "_");
            arguments = given
                .map(|(column, it)| format!("c{column} = {it}"))
                .rev()
                .collect();
        }
        format!("r{}({})", atom.relation, arguments.join(", "))
    }

    fn term(&mut self, term: &Term) -> String {
        match term {
            Term::Any => "_".into(),
            Term::Variable(variable) => format!("v{variable}"),
            Term::Build(name, fields) => {
                built(name, fields.iter().map(|it| self.term(it)).collect())
            }
            Term::Constant(constant) => {
                let suffix = if matches!(constant, Value::Unsigned(_)) {
                    "u"
                } else {
                    ""
                };
                let (text, name) = (value(constant) + suffix, self.constants.len());
                if self.random.below(8) > 0 {
                    return text;
                }
                _ = writeln!(self.constants, "@[const(K{name} = {text})]");
                format!("$K{name}")
            }
            Term::Mix(of, terms) => match (of, terms.each_ref().map(|it| self.term(it))) {
                (Type::Float, [a, b]) => format!("max(-0.5, min(1, {a} + {b}))"),
                (_, [a, b]) => format!("(({a} + {b}) % 3)"),
            },
        }
    }
}
