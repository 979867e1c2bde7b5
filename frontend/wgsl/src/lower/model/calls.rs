//! Calls of functions, of built-in functions and of constructors.

use shadelog_facts::{Access, BarrierScope, Operator, Space};
use shadelog_model::{Of, Val};

use super::Walk;
use crate::arena::List;
use crate::check::builtins::Effect;
use crate::check::program::Meaning;
use crate::check::types::{Type, UNKNOWN};
use crate::syntax::ast::{Expr, ExprId};

impl Walk<'_> {
    pub(super) fn call(&mut self, id: ExprId, arguments: List<Expr>) -> Val {
        let (program, of) = (self.program, self.of_expr(id));
        let info = &program.exprs[id];
        let mut operands = Vec::with_capacity(arguments.len());
        if info.meaning != Meaning::NotAValue {
            operands.extend(program.ast.items(arguments).map(|it| self.value(it)));
        }
        match info.meaning {
            Meaning::Call(callee) => self.model.call(self.nodes.function(callee), &operands, of),
            Meaning::Builtin(name, effect) => {
                let name = self.symbols().text(name).to_owned();
                self.builtin(&name, effect, program.ast.nth(arguments, 0), &operands, of)
            }
            Meaning::Construct if info.ty != UNKNOWN => self.construct(id, arguments, &operands),
            _ => self.model.push(Operator::Unknown, &operands, of),
        }
    }

    fn builtin(
        &mut self,
        name: &str,
        effect: Effect,
        first: Option<ExprId>,
        operands: &[Val],
        of: Of,
    ) -> Val {
        use BarrierScope::{Subgroup, Workgroup};
        let read = first.map_or(of, |first| self.reading(first, of));
        let mut barrier = |scope, memory| self.model.barrier(scope, memory, of.source);
        match (name, operands) {
            ("workgroupBarrier", []) => barrier(Workgroup, &[Space::Workgroup]),
            ("storageBarrier", []) => barrier(Workgroup, &[Space::Storage]),
            ("textureBarrier", []) => barrier(Workgroup, &[Space::Handle]),
            ("subgroupBarrier", []) => barrier(Subgroup, &[]),
            ("workgroupUniformLoad", &[pointer]) => {
                barrier(Workgroup, &[Space::Workgroup]);
                let loaded = self.model.load(pointer, of);
                (self.model).barrier(Workgroup, &[Space::Workgroup], of.source);
                loaded
            }
            // No overload fits.
            _ if effect == Effect::Const && of.ty.is_none() => {
                self.model.push(Operator::Unknown, operands, of)
            }
            ("select", [_, _, _]) => self.model.push(Operator::Select, operands, of),
            ("bitcast", [_]) => self.model.push(Operator::Bitcast, operands, read),
            _ if name.starts_with("atomic") => {
                let access = match effect {
                    Effect::Reads => Access::Read,
                    Effect::Writes => Access::Write,
                    _ => Access::ReadWrite,
                };
                self.model.atomic(name, access, operands, read)
            }
            _ => self.model.intrinsic(name, operands, read),
        }
    }

    fn construct(&mut self, id: ExprId, arguments: List<Expr>, operands: &[Val]) -> Val {
        let (program, of) = (self.program, self.of_expr(id));
        let (types, ty) = (&program.types, program.exprs[id].ty);
        let Some(first) = program.ast.nth(arguments, 0) else {
            return self.zero(ty, of.source);
        };
        let Some(shape) = types.shape(ty) else {
            return self.model.push(Operator::Construct, operands, of);
        };
        let given = self.used_type(first);
        match (operands, types.shape(given)) {
            (&[same], _) if given == ty => return same,
            ([_], Some(from)) if (from.columns, from.rows) == (shape.columns, shape.rows) => {
                return (self.model).push(Operator::Convert, operands, self.reading(first, of));
            }
            ([_], Some(from)) if from.is_scalar() && shape.columns == 1 => {
                return self.model.push(Operator::Splat, operands, of);
            }
            _ => {}
        }
        let mut parts = Vec::with_capacity(4);
        match types.all[ty] {
            Type::Matrix(_, column) if operands.len() == shape.lanes() => {
                let of = self.of(of.source, column);
                let columns = operands.chunks(shape.rows.into());
                parts.extend(columns.map(|it| self.model.push(Operator::Construct, it, of)));
            }
            Type::Vector(..) => {
                for (argument, &operand) in program.ast.items(arguments).zip(operands) {
                    let ty = self.used_type(argument);
                    match types.all[ty] {
                        Type::Vector(size, _) => parts.extend(
                            (0..size.into()).map(|it| self.component(operand, ty, it, of.source)),
                        ),
                        _ => parts.push(operand),
                    }
                }
            }
            _ => parts.extend(operands),
        }
        match !shape.is_scalar() && parts.len() == shape.split().0 {
            true => self.model.push(Operator::Construct, &parts, of),
            false => self.model.push(Operator::Unknown, operands, of),
        }
    }
}
