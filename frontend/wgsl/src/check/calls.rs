//! Calls: of declared functions, of built-in functions, and of types.

use shadelog_facts::Symbol;

use super::builtins::{Builtin, Effect, Returns};
use super::constants::{Value, ValueId};
use super::generators::Generator;
use super::names::Resolved;
use super::program::{ExprInfo, Meaning, View};
use super::types::{Length, Scalar, Type, TypeId, UNKNOWN};
use super::{Checked, Checker};
use crate::arena::{Id, List};
use crate::fault::Fault;
use crate::syntax::ast::{Expr, ExprId, Function};
use crate::syntax::operator::BinaryOp;

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        id: ExprId,
        callee: ExprId,
        arguments: List<Expr>,
    ) -> Checked<ExprInfo> {
        let (resolved, template) = self.resolve(callee)?;
        let mut is_const = true;
        for position in arguments.positions() {
            is_const &= self.value(self.out.ast.item(position))?.is_const();
        }
        let ty = match resolved {
            Resolved::Function(function) => return self.function_call(id, function, arguments),
            Resolved::Builtin(name, builtin) => {
                let template = self
                    .out
                    .ast
                    .nth(template, 0)
                    .map(|ty| self.ty(ty))
                    .transpose()?;
                self.out
                    .filtered
                    .extend(self.cx.filter.map(|filter| (id, filter)));
                return Ok(self.builtin_call(name, builtin, template, arguments, is_const));
            }
            Resolved::Type(ty) => ty,
            Resolved::Generator(_, generator) if template.is_empty() => {
                self.inferred(generator, arguments)
            }
            Resolved::Generator(name, generator) => {
                self.generate(name, generator, template, self.out.ast.exprs[callee].span)?
            }
            Resolved::Var(_) | Resolved::Constant(..) => {
                return Err(self.misused(callee, "a function or a type"));
            }
        };
        let value = if is_const {
            self.constructed(ty, arguments)
        } else {
            None
        };
        Ok(ExprInfo {
            meaning: Meaning::Construct,
            ..ExprInfo::plain(ty, is_const, value)
        })
    }

    fn argument(&self, arguments: List<Expr>, n: usize) -> ExprInfo {
        self.out
            .ast
            .nth(arguments, n)
            .map_or_else(ExprInfo::default, |id| self.out.exprs[id])
    }

    /// Notes that a call may store through each of its pointer arguments.
    fn lend(&mut self, arguments: List<Expr>) {
        let out = &mut self.out;
        let pointers = out
            .ast
            .items(arguments)
            .filter_map(|id| out.exprs[id].pointer());
        out.assigned.extend(pointers.map(|view| view.root));
    }

    fn function_call(
        &mut self,
        id: ExprId,
        callee: Id<Function>,
        arguments: List<Expr>,
    ) -> Checked<ExprInfo> {
        let Function {
            ident, parameters, ..
        } = self.out.ast.functions[callee];
        if parameters.len() != arguments.len() {
            let (name, wanted, given) = (self.name(ident.name), parameters.len(), arguments.len());
            let plural = if wanted == 1 { "" } else { "s" };
            let message = format!("`{name}` takes {wanted} argument{plural}, but is given {given}");
            return Err(Fault::new(self.out.ast.exprs[id].span, message)
                .note(ident.span, "it is declared here")
                .into());
        }
        self.lend(arguments);
        let ty = self.out.functions[callee].result.unwrap_or_default();
        Ok(ExprInfo {
            meaning: Meaning::Call(callee),
            ..ExprInfo::plain(ty, false, None)
        })
    }

    /// The common type of the first `count` arguments.
    fn common(&mut self, arguments: List<Expr>, count: usize) -> TypeId {
        let out = &mut self.out;
        let types = out
            .ast
            .items(arguments)
            .take(count)
            .map(|id| out.exprs[id].ty);
        types
            .reduce(|a, b| out.types.common(a, b))
            .unwrap_or_default()
    }

    /// The type that `vec3(…)`, `mat2x2(…)` or `array(…)` makes.
    fn inferred(&mut self, generator: Generator, arguments: List<Expr>) -> TypeId {
        let common = self.common(arguments, usize::MAX);
        let leaf = self.out.types.leaf(common).unwrap_or(Scalar::AbstractInt);
        match generator {
            Generator::Vector(_) => self.shaped(generator, leaf.ty()),
            Generator::Matrix(..) => self.shaped(generator, leaf.max(Scalar::AbstractFloat).ty()),
            Generator::Array => self
                .out
                .types
                .intern(Type::Array(common, Length::Fixed(arguments.len() as u32))),
            _ => UNKNOWN,
        }
    }

    fn constructed(&mut self, ty: TypeId, arguments: List<Expr>) -> Option<ValueId> {
        let out = &mut self.out;
        let given = out.ast.items(arguments).map(|id| out.exprs[id].value);
        let lanes = match out.types.all[ty] {
            Type::Scalar(_) => 1,
            Type::Vector(size, _) => usize::from(size),
            Type::Array(..) | Type::Struct(_) => {
                return Some(out.values.composite(&given.collect::<Vec<_>>()));
            }
            _ => return None,
        };
        let mut parts = Vec::with_capacity(4);
        for value in given.take(lanes) {
            parts.extend(
                out.values
                    .parts(value?)
                    .unwrap_or(&[value])
                    .iter()
                    .take(lanes),
            );
        }
        if parts.len() <= 1 {
            let only = parts
                .pop()
                .unwrap_or_else(|| Some(out.values.all.push(Value::Int(0))));
            parts.resize(lanes, only);
        }
        let value = if lanes == 1 {
            parts[0]?
        } else {
            out.values.composite(parts.get(..lanes)?)
        };
        self.convert(value, ty)
    }

    fn builtin_call(
        &mut self,
        name: Symbol,
        Builtin { returns, effect }: Builtin,
        template: Option<TypeId>,
        arguments: List<Expr>,
        is_const: bool,
    ) -> ExprInfo {
        if matches!(effect, Effect::Writes | Effect::Updates) {
            self.lend(arguments);
        }
        let is_const = is_const && effect == Effect::Const;
        let ty = self
            .result(returns, template, arguments)
            .unwrap_or_default();
        let ty = if is_const {
            ty
        } else {
            self.out.types.concrete(ty)
        };
        let value = if is_const {
            self.folded(name, ty, arguments)
        } else {
            None
        };
        let view = self
            .argument(arguments, 0)
            .view
            .filter(|_| matches!(returns, Returns::View));
        let view = view.map(|view| View {
            is_whole: false,
            is_call: true,
            ..view
        });
        ExprInfo {
            meaning: Meaning::Builtin(name, effect),
            view,
            ..ExprInfo::plain(ty, is_const, value)
        }
    }

    fn result(
        &mut self,
        returns: Returns,
        template: Option<TypeId>,
        arguments: List<Expr>,
    ) -> Option<TypeId> {
        let [first, second] = [0, 1].map(|n| self.argument(arguments, n).ty);
        let common = match returns {
            Returns::Common(count) | Returns::Float(count) => self.common(arguments, count),
            Returns::Component => self.common(arguments, 2),
            _ => first,
        };
        let types = &mut self.out.types;
        // The component of `textureGather` comes before its texture.
        let texture = || {
            [first, second]
                .into_iter()
                .find_map(|ty| match types.all[ty] {
                    Type::Texture(texture) => Some(texture),
                    _ => None,
                })
        };
        let pointee = || {
            let held = types.element(first)?;
            if let Type::Atomic(inner) = types.all[held] {
                Some(inner)
            } else {
                Some(held)
            }
        };
        let float = types
            .leaf(common)
            .map(|leaf| leaf.max(Scalar::AbstractFloat));
        Some(match returns {
            Returns::Nothing => return None,
            Returns::Scalar(scalar) => scalar.ty(),
            Returns::Vector(size, scalar) => types.vector(size, scalar),
            Returns::First | Returns::Common(_) => common,
            Returns::Float(_) => types.with_leaf(common, float?),
            Returns::Component => types.leaf(common)?.ty(),
            Returns::Template => template?,
            Returns::Pointee => pointee()?,
            Returns::Texel => texture()?.texel,
            Returns::Gathered => types.vector(4, types.leaf(texture()?.texel)?),
            Returns::Dimensions => match texture()?.dimensions {
                1 => Scalar::U32.ty(),
                size => types.vector(size, Scalar::U32),
            },
            Returns::View => {
                let Type::Pointer(space, _, access) = types.all[first] else {
                    return None;
                };
                types.intern(Type::Pointer(space, template?, access))
            }
            Returns::Transposed => {
                let Type::Matrix(columns, column) = types.all[first] else {
                    return None;
                };
                let Type::Vector(rows, scalar) = types.all[column] else {
                    return None;
                };
                self.shaped(Generator::Matrix(rows, columns), scalar)
            }
            Returns::Frexp => {
                let [fraction, exponent] =
                    [float?.concrete(), Scalar::I32].map(|leaf| types.with_leaf(first, leaf));
                self.builtin_struct("__frexp_result", &[("fract", fraction), ("exp", exponent)])
            }
            Returns::Modf => {
                let part = types.with_leaf(first, float?.concrete());
                self.builtin_struct("__modf_result", &[("fract", part), ("whole", part)])
            }
            Returns::Exchanged => {
                let fields = [("old_value", pointee()?), ("exchanged", Scalar::Bool.ty())];
                self.builtin_struct("__atomic_compare_exchange_result", &fields)
            }
            Returns::Intersection => self.ray_intersection(),
            Returns::Positions => {
                let corner = types.vector(3, Scalar::F32);
                types.intern(Type::Array(corner, Length::Fixed(3)))
            }
        })
    }

    /// The value of a built-in function of constants, for those that sizes are commonly made of.
    fn folded(&mut self, name: Symbol, ty: TypeId, arguments: List<Expr>) -> Option<ValueId> {
        let [a, b, c] = [0, 1, 2].map(|n| self.argument(arguments, n).value);
        let (scalar, values) = (self.out.types.leaf(ty)?, &mut self.out.values);
        let choose = |a: Value, b: Value, test: Value| {
            if test == Value::Bool(true) { b } else { a }.convert(scalar)
        };
        let min = |a: Value, b| choose(a, b, b.binary(BinaryOp::Less, a, scalar)?);
        let max = |a: Value, b| choose(a, b, a.binary(BinaryOp::Less, b, scalar)?);
        match self.facts.symbols().text(name) {
            "min" => values.map([a?, b?], |[a, b]| min(a, b)),
            "max" => values.map([a?, b?], |[a, b]| max(a, b)),
            "clamp" => values.map([a?, b?, c?], |[a, low, high]| min(max(a, low)?, high)),
            "select" => values.map([a?, b?, c?], |[a, b, test]| choose(a, b, test)),
            "bitcast" if matches!(scalar, Scalar::I32 | Scalar::U32) => values.map([a?], |[a]| {
                matches!(a, Value::Int(_)).then(|| a.convert(scalar))?
            }),
            name @ ("all" | "any") => {
                let only = [a];
                let lanes = values
                    .parts(a?)
                    .unwrap_or(&only)
                    .iter()
                    .map(|&lane| Some(values.all[lane?]));
                let lanes = lanes.take(4).collect::<Option<Vec<_>>>()?;
                let is_any = name == "any";
                Some(
                    values
                        .all
                        .push(Value::Bool(lanes.contains(&Value::Bool(is_any)) == is_any)),
                )
            }
            name if b.is_none() => values.map([a?], |[a]| a.convert(scalar)?.apply(name, scalar)),
            _ => None,
        }
    }
}
