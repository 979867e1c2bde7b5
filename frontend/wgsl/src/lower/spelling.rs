//! Types in the author's own words, for messages.

use rustc_hash::FxHashMap;

use crate::check::misfit::Asker;
use crate::check::program::{Meaning, Program};
use crate::check::types::{Scalar, Shape, Type, TypeId};
use crate::fault::excerpt;
use crate::syntax::ast::{ExprId, ExprKind};

/// A value's type is sought through this many names and operators.
const MOST_STEPS: usize = 8;

pub(super) struct Spellings<'a> {
    program: &'a Program,
    /// The specification's name for each type.
    names: &'a [String],
    /// Where each vector and matrix type is first written without an alias of the module's.
    written: FxHashMap<TypeId, ExprId>,
    /// Whether the module writes `vec3<f32>` more often than `vec3f`.
    prefers_templates: bool,
}

impl<'a> Spellings<'a> {
    pub fn new(program: &'a Program, names: &'a [String]) -> Self {
        let (mut written, mut lead) = (FxHashMap::default(), 0_isize);
        for &(id, ty) in &program.specifiers {
            let text = program.text(id);
            if let Some(shape) = program.types.shape(ty).filter(|shape| !shape.is_scalar()) {
                let is_short = shorthand(shape).is_some_and(|short| short == text);
                if is_short || text == names[ty.index()] {
                    written.entry(ty).or_insert(id);
                    lead += if is_short { -1 } else { 1 };
                }
            }
        }
        Self {
            program,
            names,
            written,
            prefers_templates: lead > 0,
        }
    }

    pub fn of_type(&self, ty: TypeId) -> String {
        if let Some(&id) = self.written.get(&ty) {
            return self.program.text(id).to_owned();
        }
        let shape = self.program.types.shape(ty);
        let short = shape
            .filter(|_| !self.prefers_templates)
            .and_then(shorthand);
        short.unwrap_or_else(|| excerpt(&self.names[ty.index()]))
    }

    /// The type of an expression, as it is written where the value comes from. A written type or a
    /// word stands for itself.
    pub fn of_value(&self, id: ExprId) -> String {
        let info = &self.program.exprs[id];
        match info.meaning {
            Meaning::NotAValue => excerpt(self.program.text(id)),
            _ => self.spelled(info.ty, self.origin(id)),
        }
    }

    /// The type `ty`, as it is written in what asks for it.
    pub fn of_wanted(&self, ty: TypeId, by: Asker) -> String {
        let Program { ast, types, .. } = self.program;
        let written = match by {
            Asker::Var(id) => ast.vars[id].ty,
            Asker::Function(id) => ast.functions[id].result,
            Asker::Field(id) => types.fields[id].decl.map(|member| ast.members[member].ty),
            Asker::Expr(id) => self.origin(id),
            Asker::Stmt(_) => None,
        };
        self.spelled(ty, written)
    }

    fn spelled(&self, ty: TypeId, written: Option<ExprId>) -> String {
        let written = written.filter(|&id| self.program.exprs[id].ty == ty);
        written.map_or_else(|| self.of_type(ty), |id| excerpt(self.program.text(id)))
    }

    /// The written type that the value of `id` most likely has its own from.
    fn origin(&self, mut id: ExprId) -> Option<ExprId> {
        let Program {
            ast, exprs, types, ..
        } = self.program;
        for _ in 0..MOST_STEPS {
            id = match (ast.exprs[id].kind, exprs[id].meaning) {
                (_, Meaning::Var(var)) if ast.vars[var].ty.is_some() => return ast.vars[var].ty,
                (_, Meaning::Var(var)) => ast.vars[var].init?,
                (_, Meaning::Call(function)) => return ast.functions[function].result,
                (ExprKind::Call(callee, _), Meaning::Construct) => return Some(callee),
                (ExprKind::Call(_, arguments), _) => ast.nth(arguments, 0)?,
                (ExprKind::Unary(_, operand), _) => operand,
                (ExprKind::Binary(binary), _) => binary.left,
                (ExprKind::Member(base, name), _) => {
                    let Type::Struct(record) = types.all[exprs[base].ty] else {
                        return None;
                    };
                    return Some(ast.members[types.field(record, name)?.1.decl?].ty);
                }
                _ => return None,
            };
        }
        None
    }
}

/// The predeclared alias of a vector or a matrix, such as `vec3f`.
fn shorthand(
    Shape {
        columns,
        rows,
        scalar,
    }: Shape,
) -> Option<String> {
    let letter = match scalar {
        Scalar::F32 => 'f',
        Scalar::F16 => 'h',
        Scalar::I32 => 'i',
        Scalar::U32 => 'u',
        _ => return None,
    };
    match (columns, rows) {
        (_, 1) => None,
        (1, _) => Some(format!("vec{rows}{letter}")),
        _ => Some(format!("mat{columns}x{rows}{letter}")),
    }
}
