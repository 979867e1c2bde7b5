//! Lists a module, a line for each item and statement. Expressions and statements read as naga's
//! `Debug` prints them, with the names behind their handles in a comment.

use naga::{Binding, Expression, Handle, Statement, SwitchValue};
use shadelog_facts::{Node, Part, abridge};

use super::names::text;
use super::{Entity, Line};
use crate::handles::{Held, Holder};
use crate::index::{Arena, Body, DOC_COMMENTS, Index, MODULE, Path, SPECIAL_TYPES, members};
use crate::outline::Kind;
use crate::spelling;

const MAX_LINE: usize = 200;
const MAX_INDENT: usize = 16;

/// The listing, and the line of each node.
pub(super) fn list(index: &Index) -> (String, Vec<Option<Line>>) {
    let mut writer = Writer {
        index,
        text: String::new(),
        lines: vec![None; index.len],
    };
    writer.types();
    writer.globals();
    writer.expressions(None);
    writer.other_fields();
    index.bodies.iter().for_each(|body| writer.function(body));
    (writer.text, writer.lines)
}

struct Writer<'a> {
    index: &'a Index<'a>,
    text: String,
    lines: Vec<Option<Line>>,
}

/// A line to be written.
struct Entry {
    node: Node,
    depth: usize,
    entity: Entity,
    label: Option<String>,
    code: String,
    comment: String,
}

impl<'a> Writer<'a> {
    fn write(&mut self, entry: Entry) {
        self.text
            .extend(std::iter::repeat_n("  ", entry.depth.min(MAX_INDENT)));
        let start = self.text.len();
        self.text += &abridge(&entry.code, MAX_LINE);
        self.lines[entry.node.0 as usize] = Some(Line {
            span: start..self.text.len(),
            entity: entry.entity,
            label: entry.label.map(String::into_boxed_str),
        });
        if !entry.comment.is_empty() {
            self.text += "  // ";
            self.text += &abridge(&entry.comment, MAX_LINE);
        }
        self.text.push('\n');
    }

    /// Writes `held name…rest`, for an item of the module or a variable of a function.
    fn item(&mut self, held: Held, body: Option<&Body>, rest: &str) {
        let Some(node) = self.index.find(held, body) else {
            return;
        };
        let name = self.index.name(held, body);
        let title = name
            .as_ref()
            .map_or_else(|| held.to_string(), |name| format!("{held} {name}"));
        self.write(Entry {
            node,
            depth: usize::from(body.is_some()),
            entity: Entity::Item(Path::new(body.map_or(held, |body| body.held), None)),
            label: name.or_else(|| Some(Path::new(held, body).to_string())),
            code: title + rest,
            comment: String::new(),
        });
    }

    fn types(&mut self) {
        for (handle, ty) in self.index.module.types.iter() {
            let held = Held::new(Arena::Types, handle);
            let spelled = spelling::ty(
                &ty.inner,
                |base| self.index.ty(base),
                |length| self.index.titled(Held::new(Arena::Overrides, length)),
            );
            self.item(held, None, &format!(" = {spelled}"));
            let nodes = self.index.members[handle.index()].iter();
            for (position, (node, member)) in nodes.zip(members(&ty.inner)).enumerate() {
                let name = member
                    .name
                    .as_deref()
                    .map_or_else(|| format!("members[{position}]"), text);
                self.write(Entry {
                    node,
                    depth: 1,
                    entity: Entity::Item(Path::new(held, None)),
                    code: format!(
                        "{name}: {}{}",
                        self.index.ty(member.ty),
                        binding(&member.binding)
                    ),
                    label: Some(name),
                    comment: String::new(),
                });
            }
        }
    }

    fn globals(&mut self) {
        let module = self.index.module;
        let init = |init: Option<Handle<Expression>>| {
            init.map_or_else(String::new, |init| format!(" = global_expressions{init:?}"))
        };
        for (handle, constant) in module.constants.iter() {
            let rest = format!(
                ": {}{}",
                self.index.ty(constant.ty),
                init(Some(constant.init))
            );
            self.item(Held::new(Arena::Constants, handle), None, &rest);
        }
        for (handle, value) in module.overrides.iter() {
            let rest = format!(": {}{}", self.index.ty(value.ty), init(value.init));
            self.item(Held::new(Arena::Overrides, handle), None, &rest);
        }
        for (handle, variable) in module.global_variables.iter() {
            let (space, access) = spelling::space(variable.space);
            let slot = variable.binding.map_or_else(String::new, |slot| {
                format!(" @group({}) @binding({})", slot.group, slot.binding)
            });
            let rest = format!(
                ": var<{}, {}> {}{slot}{}",
                space.word(),
                access.word(),
                self.index.ty(variable.ty),
                init(variable.init)
            );
            self.item(Held::new(Arena::GlobalVariables, handle), None, &rest);
        }
    }

    fn other_fields(&mut self) {
        let module = self.index.module;
        for (handle, filter) in module.diagnostic_filters.iter() {
            let rest = format!(
                " = {:?} for {:?}, parent: {:?}",
                filter.inner.new_severity, filter.inner.triggering_rule, filter.parent
            );
            self.item(Held::new(Arena::DiagnosticFilters, handle), None, &rest);
        }
        let special: Vec<_> = module
            .special_types
            .handles()
            .into_iter()
            .map(|held| self.index.titled(held))
            .collect();
        let fields = [
            (
                MODULE,
                "diagnostic_filter_leaf",
                module
                    .diagnostic_filter_leaf
                    .map(|leaf| format!("diagnostic_filters{leaf:?}")),
            ),
            (
                SPECIAL_TYPES,
                "special_types",
                (!special.is_empty()).then(|| special.join(", ")),
            ),
            (
                DOC_COMMENTS,
                "doc_comments",
                module.doc_comments.as_ref().map(|_| "…".to_owned()),
            ),
        ];
        for (node, field, value) in fields {
            if let Some(value) = value {
                let (code, comment) = (format!("{field} = {value}"), String::new());
                self.write(Entry {
                    node,
                    depth: 0,
                    entity: Entity::Field(field),
                    label: None,
                    code,
                    comment,
                });
            }
        }
    }

    fn function(&mut self, body: &Body<'a>) {
        let function = body.function;
        let result = function.result.as_ref().map_or_else(String::new, |r| {
            format!(" -> {}{}", self.index.ty(r.ty), binding(&r.binding))
        });
        let stage = body
            .entry
            .map_or_else(String::new, |entry| format!(" ({:?})", entry.stage));
        self.text.push('\n');
        self.item(body.held, None, &(stage + &result));
        for (position, argument) in function.arguments.iter().enumerate() {
            let rest = format!(
                ": {}{}",
                self.index.ty(argument.ty),
                binding(&argument.binding)
            );
            self.item(Held::at(Arena::Arguments, position), Some(body), &rest);
        }
        for (handle, local) in function.local_variables.iter() {
            let init = local
                .init
                .map_or_else(String::new, |init| format!(" = {init:?}"));
            self.item(
                Held::new(Arena::LocalVariables, handle),
                Some(body),
                &format!(": {}{init}", self.index.ty(local.ty)),
            );
        }
        self.expressions(Some(body));
        self.steps(body);
    }

    fn expressions(&mut self, body: Option<&Body<'a>>) {
        let (run, arena) = self.index.expressions(body);
        for (node, (handle, expression)) in run.iter().zip(arena.iter()) {
            let held = Held::new(Arena::Expressions, handle);
            let name = self.index.name(held, body);
            let arena = if body.is_some() {
                ""
            } else {
                "global_expressions"
            };
            let title = name
                .as_ref()
                .map_or_else(String::new, |name| format!(" {name}"));
            self.write(Entry {
                node,
                depth: usize::from(body.is_some()),
                entity: Entity::Item(Path::new(held, body)),
                label: name,
                code: format!("{arena}{handle:?}{title} = {expression:?}"),
                comment: self.index.names(expression.handles(), body),
            });
        }
    }

    fn steps(&mut self, body: &Body) {
        let mut depths = vec![0; body.outline.len()];
        for (at, step) in body.outline.iter().enumerate() {
            depths[at] = depths[step.parent] + 1;
            let code = step_code(step.kind);
            let label = match step.kind {
                Kind::Statement(&Statement::Call { function, .. }) => self
                    .index
                    .name(Held::new(Arena::Functions, function), None)
                    .map(|name| name + "(…)"),
                Kind::Statement(statement) => {
                    spelling::statement_builtin(statement).map(|name| format!("{name}(…)"))
                }
                _ => None,
            };
            let keyword = || {
                code.chars()
                    .take_while(|&c| c.is_ascii_alphabetic() || c == '_')
                    .collect()
            };
            self.write(Entry {
                node: body.step(at).0,
                depth: depths[at],
                entity: Entity::Item(Path::new(body.held, None)),
                label: Some(label.unwrap_or_else(keyword)),
                code,
                comment: self.index.names(step.kind.handles(), Some(body)),
            });
        }
    }
}

fn step_code(step: Kind) -> String {
    match step {
        Kind::Part(Part::Then, _) => "accept:".into(),
        Kind::Part(Part::Else, _) => "reject:".into(),
        Kind::Part(part, _) => format!("{}:", part.word()),
        Kind::Case(case) => {
            let label = match case.value {
                SwitchValue::I32(value) => format!("case {value}"),
                SwitchValue::U32(value) => format!("case {value}"),
                SwitchValue::Default => "default".into(),
            };
            label
                + if case.fall_through {
                    ", falling through:"
                } else {
                    ":"
                }
        }
        Kind::BreakIf(condition) => format!("break_if {condition:?}"),
        Kind::Statement(Statement::Block(_)) => "Block".into(),
        Kind::Statement(Statement::Loop { .. }) => "Loop".into(),
        Kind::Statement(Statement::If { condition, .. }) => format!("If {condition:?}"),
        Kind::Statement(Statement::Switch { selector, .. }) => format!("Switch {selector:?}"),
        Kind::Statement(statement) => format!("{statement:?}"),
    }
}

fn binding(binding: &Option<Binding>) -> String {
    match *binding {
        Some(Binding::BuiltIn(builtin)) => {
            format!(" @builtin({})", spelling::builtin_value(builtin))
        }
        Some(Binding::Location { location, .. }) => format!(" @location({location})"),
        None => String::new(),
    }
}
