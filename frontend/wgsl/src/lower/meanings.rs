//! What an editor shows of a program beside its facts: what names stand for, and whole constants.

use rustc_hash::FxHashMap;
use shadelog_facts::{Mention, Node, abridge};

use super::nodes::Thing;
use super::origin::Places;
use crate::check::constants::{Value, ValueId};
use crate::check::program::{Meaning, Program};
use crate::check::types::{Scalar, Type, TypeId, UNKNOWN};
use crate::span::Span;
use crate::syntax::ast::{Decl, ExprId, ExprKind};

/// The characters of a constant that are spelt out.
const LONGEST_VALUE: usize = 400;

impl Places {
    pub(super) fn names(&self) -> Vec<Mention> {
        let Program { ast, sources, .. } = &self.program;
        let mention = |at, of: Option<Node>, declared: Option<Span>| Mention {
            at: sources.locate(at),
            of,
            declared: declared.map(|span| sources.locate(span)),
        };
        let meant: FxHashMap<_, _> = (self.program.decls.iter())
            .map(|&declared| match declared.decl {
                Decl::Alias(_) => (declared.decl, self.nodes.ty(declared.ty).into()),
                decl => (decl, self.nodes.declared(declared)),
            })
            .collect();
        let declarations = self
            .program
            .decls
            .iter()
            .map(|it| (it.decl.ident(ast).span, it.decl));
        let globals = (self.program.mentions.iter().copied().chain(declarations))
            .map(|(at, decl)| mention(at, meant.get(&decl).copied(), Some(decl.ident(ast).span)));
        let modules = (self.program.module_mentions.iter())
            .map(|&(at, start)| mention(at, None, Some(Span::new(start, start))));
        let types = self
            .program
            .specifiers
            .iter()
            .filter(|&&(_, ty)| ty != UNKNOWN);
        let types = types
            .map(|&(id, ty)| mention(ast.exprs[id].span, Some(self.nodes.ty(ty).into()), None));
        let others = self
            .program
            .exprs
            .iter()
            .filter_map(|(id, _)| self.local_or_member(id));
        let others = others.map(|(at, of, declared)| mention(at, Some(of), Some(declared)));
        globals.chain(modules).chain(types).chain(others).collect()
    }

    /// The name that ends the expression `id`, what it stands for, and where that is declared.
    fn local_or_member(&self, id: ExprId) -> Option<(Span, Node, Span)> {
        let Program {
            ast,
            types,
            exprs,
            vars,
            sources,
            ..
        } = &self.program;
        let span = ast.exprs[id].span;
        match (exprs[id].meaning, ast.exprs[id].kind) {
            (Meaning::Var(var), _) if vars[var].function.is_some() => {
                Some((span, self.nodes.var(var).into(), ast.vars[var].ident.span))
            }
            (Meaning::Plain, ExprKind::Member(base, name)) => {
                let owner = match types.all[exprs[base].ty] {
                    Type::Pointer(_, pointee, _) => types.all[pointee],
                    other => other,
                };
                let Type::Struct(record) = owner else {
                    return None;
                };
                let field = types.records[record]
                    .fields()
                    .find(|&it| types.fields[it].name == name)?;
                let declared = ast.members[types.fields[field].decl?].ident.span;
                let at = Span::new(span.end - sources.text(declared).len() as u32, span.end);
                Some((at, self.nodes.field(field).into(), declared))
            }
            _ => None,
        }
    }

    pub(super) fn constant(&self, node: Node) -> Option<String> {
        let (value, ty) = match self.nodes.thing(node)? {
            Thing::Expr(id) => (self.program.exprs[id].value?, self.program.exprs[id].ty),
            Thing::Var(id) => (self.program.vars[id].value?, self.program.vars[id].ty),
            _ => return None,
        };
        let mut text = String::new();
        self.spell(value, ty, &mut text);
        Some(abridge(&text, LONGEST_VALUE))
    }

    /// Each level adds to `text`, so its length bounds the recursion.
    fn spell(&self, value: ValueId, ty: TypeId, text: &mut String) {
        let Program { types, values, .. } = &self.program;
        let whole = values.all[value];
        if !matches!(whole, Value::Composite { .. } | Value::Zero) {
            let digits = whole.decimal(types.leaf(ty).unwrap_or(Scalar::F64));
            let lacks_point = matches!(whole, Value::Float(_)) && !digits.contains('.');
            return text.extend([&*digits, if lacks_point { ".0" } else { "" }]);
        }
        let name = &self.type_names[ty.index()];
        text.extend([name.split('<').next().unwrap_or(name), "("]);
        for (position, &part) in values.parts(value).unwrap_or_default().iter().enumerate() {
            if text.len() > 4 * LONGEST_VALUE {
                return;
            }
            let inner = match types.all[ty] {
                Type::Struct(it) => types.records[it]
                    .fields()
                    .nth(position)
                    .map(|it| types.fields[it].ty),
                _ => types.element(ty),
            };
            text.push_str(if position > 0 { ", " } else { "" });
            self.spell(part, inner.unwrap_or(UNKNOWN), text);
        }
        text.push(')');
    }
}
