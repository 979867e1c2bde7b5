//! Types, constants and linked symbols as rows of labelled fields, for the rules to compare.

use rspirv::spirv::{Decoration as Which, LinkageType, Op};
use shadelog_facts::{Linkage, Node, ShapeKind};

use super::Lowering;
use crate::code::{Id, Instruction};
use crate::grammar::{self, Expected, Kind, enumerant};
use crate::read::annotations::Decoration;
use crate::show::literal;

enum Value {
    Literal(String),
    Part(Node),
}

type Fields = Vec<(String, Value)>;

impl Lowering<'_> {
    pub(super) fn shapes(&mut self) {
        let mut expected = Expected::default();
        for declared in self.spirv.module_scope() {
            if let Some(kind) = shape_kind(declared) {
                let mut fields = self.operand_fields(declared, &mut expected);
                self.decoration_fields(declared, &[], &mut fields);
                self.shape(declared, kind, fields);
            }
        }
    }

    pub(super) fn symbols(&mut self) {
        let (spirv, code) = (self.spirv, &self.spirv.code);
        let functions = spirv.functions.iter().map(|f| f.head(code));
        for symbol in spirv
            .module_scope()
            .filter(|i| i.is_variable())
            .chain(functions)
        {
            let Some((name, linkage)) = spirv.linkage(symbol.result()) else {
                continue;
            };
            let linkage = match linkage {
                LinkageType::Import => Linkage::Import,
                LinkageType::Export => Linkage::Export,
                LinkageType::LinkOnceODR => Linkage::Once,
            };
            let name = self.facts.symbol(&name);
            self.facts.link_symbol(self.node(symbol), name, linkage);

            let is_function = symbol.op() == Op::Function;
            let ty = if is_function {
                symbol.operand(1)
            } else {
                symbol.result_type()
            };
            let mut fields = vec![opcode(symbol), ("type".into(), self.part(ty))];
            if symbol.op() == Op::UntypedVariableKHR && symbol.operands().len() > 1 {
                fields.push(("pointee".into(), self.part(symbol.operand(1))));
            }
            // The specification takes a function's attributes from its definition.
            let skipped = [Which::LinkageAttributes, Which::FuncParamAttr];
            self.decoration_fields(symbol, &skipped, &mut fields);
            self.shape(symbol, ShapeKind::Symbol, fields);
        }
    }

    fn shape(&mut self, declared: Instruction, kind: ShapeKind, fields: Fields) {
        let s = self.node(declared);
        self.facts.shape(s, kind, fields.len() as i32);
        for (position, (label, value)) in (0..).zip(fields) {
            let label = self.facts.symbol(&label);
            match value {
                Value::Part(part) => self.facts.shape_part(s, position, label, part),
                Value::Literal(text) => {
                    let text = self.facts.symbol(&text);
                    self.facts.shape_literal(s, position, label, text);
                }
            }
        }
    }

    fn operand_fields(&self, declared: Instruction, expected: &mut Expected) -> Fields {
        let (code, op, words) = (&self.spirv.code, declared.op(), declared.words());
        let mut fields = vec![opcode(declared)];
        // A difference in number is told before the differences that follow from it.
        let count = |label: &str, n: usize| (label.into(), Value::Literal(n.to_string()));
        match op {
            Op::TypeStruct => fields.push(count("members", words.len() - 2)),
            Op::TypeFunction => fields.push(count("parameters", words.len() - 3)),
            _ => {}
        }
        let mut position = 0;
        // The reader has walked these words before.
        let _ = code.walk(op, words, expected, |kind, at| match kind {
            Kind::IdResult => {}
            Kind::IdResultType => fields.push(("type".into(), self.part(words[at.start]))),
            _ => {
                let value = match grammar::is_use(kind) {
                    true => self.part(words[at.start]),
                    false => Value::Literal(literal(code, declared, kind, at)),
                };
                fields.push((operand_label(op, position), value));
                position += 1;
            }
        });
        fields
    }

    fn decoration_fields(&self, declared: Instruction, skipped: &[Which], fields: &mut Fields) {
        let decorations = self.spirv.decorations(declared.result());
        let decorations = Vec::from_iter(decorations.filter(|d| !skipped.iter().any(|&s| d.is(s))));
        let same =
            |a: &Decoration, b: &Decoration| (a.member, a.words()[0]) == (b.member, b.words()[0]);
        for repeated in decorations.chunk_by(same) {
            let mut label = enumerant::spell(Kind::Decoration, repeated[0].words()[0]);
            if let Some(member) = repeated[0].member {
                label = format!("member {member}'s {label}");
            }
            let values = repeated.iter().flat_map(|&d| self.decoration_values(d));
            for (n, value) in (1..).zip(values) {
                fields.push((
                    if n == 1 {
                        label.clone()
                    } else {
                        format!("{label} ({n})")
                    },
                    value,
                ));
            }
        }
    }

    fn decoration_values(&self, decoration: Decoration) -> Vec<Value> {
        let (code, it) = (&self.spirv.code, decoration.instruction);
        let mut values = Vec::new();
        let _ = code.walk(it.op(), it.words(), &mut Expected::default(), |kind, at| {
            if at.start > decoration.start() {
                values.push(match grammar::is_use(kind) {
                    true => self.part(it.words()[at.start]),
                    false => Value::Literal(literal(code, it, kind, at)),
                });
            }
        });
        if values.is_empty() {
            values.push(Value::Literal("set".into()));
        }
        values
    }

    /// The shape `id`. Anything else, such as a function, is like nothing but itself.
    fn part(&self, id: Id) -> Value {
        let is_shape = |part: &Instruction| {
            shape_kind(*part).is_some() && self.spirv.function_at(part.index).is_none()
        };
        match self.spirv.code.definition(id).filter(is_shape) {
            Some(part) => Value::Part(self.node(part)),
            None => {
                let module = self.places.module_count();
                Value::Literal(format!("{} of module {module}", self.spirv.id_text(id)))
            }
        }
    }
}

fn shape_kind(declared: Instruction) -> Option<ShapeKind> {
    match declared.op() {
        _ if declared.is_type() => Some(ShapeKind::Type),
        op if op == Op::Undef || declared.is_constant() => Some(ShapeKind::Constant),
        _ => None,
    }
}

fn opcode(declared: Instruction) -> (String, Value) {
    (
        "opcode".into(),
        Value::Literal(format!("Op{:?}", declared.op())),
    )
}

/// What the specification calls the operand at `position` after the result.
fn operand_label(op: Op, position: usize) -> String {
    let (fixed, repeated) = match op {
        Op::TypeInt => ("width,signedness", ""),
        Op::TypeFloat => ("width,encoding", ""),
        Op::TypeVector => ("component,components", ""),
        Op::TypeMatrix => ("column,columns", ""),
        Op::TypeImage => (
            "sampled type,dimension,depth,arrayed,multisampled,sampled,format,access",
            "",
        ),
        Op::TypeSampledImage => ("image", ""),
        Op::TypeArray | Op::TypeRuntimeArray => ("element,length", ""),
        Op::TypePointer | Op::TypeUntypedPointerKHR => ("storage class,pointee", ""),
        Op::TypeStruct => ("", "member"),
        Op::TypeFunction => ("result", "parameter"),
        Op::Constant | Op::SpecConstant => ("value", ""),
        Op::ConstantComposite | Op::SpecConstantComposite => ("", "constituent"),
        Op::SpecConstantOp => ("operation", "operand"),
        _ => ("", "operand"),
    };
    let mut fixed = fixed.split_terminator(',');
    let count = fixed.clone().count();
    let numbered = || format!("{repeated} {}", position - count);
    fixed.nth(position).map_or_else(numbered, Into::into)
}
