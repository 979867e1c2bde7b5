//! What an expression gives one invocation.

use naga::{Arena, Expression, Handle, Literal, Override, RelationalFunction, TypeInner};

use crate::memory::{Actor, exchange, kind};
use crate::statements::{Frame, Machine};
use crate::value::{self, Root, Value, each};
use crate::{Fault, math, unsupported};

/// Where an expression's operands are: in a function's run, or else at module scope.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub expressions: &'a Arena<Expression>,
    pub frame: Option<&'a Frame<'a>>,
    pub lane: usize,
}

impl Machine<'_> {
    pub fn constant(&mut self, handle: Handle<Expression>) -> Result<Value, Fault> {
        let expressions = &self.module.global_expressions;
        self.value(
            Scope {
                expressions,
                frame: None,
                lane: 0,
            },
            handle,
        )
    }

    pub fn overridden(&mut self, handle: Handle<Override>) -> Result<Value, Fault> {
        let Override { name, ty, init, .. } = &self.module.overrides[handle];
        let given = self
            .dispatch
            .overrides
            .iter()
            .find(|it| Some(it.0) == name.as_deref());
        match (given, &self.module.types[*ty].inner, init) {
            (Some(given), &TypeInner::Scalar(scalar), _) => Ok(Value::of(kind(scalar)?, given.1)),
            (.., Some(init)) => self.constant(*init),
            _ => unsupported(("an override with no value", name)),
        }
    }

    /// What was emitted, or what needs no emitting.
    pub fn value(&mut self, scope: Scope, handle: Handle<Expression>) -> Result<Value, Fault> {
        match scope
            .frame
            .and_then(|it| it.values[scope.lane][handle.index()].as_ref())
        {
            Some(known) => Ok(known.clone()),
            None => self.evaluate(scope, handle),
        }
    }

    pub fn evaluate(&mut self, scope: Scope, handle: Handle<Expression>) -> Result<Value, Fault> {
        let (module, expression) = (self.module, &scope.expressions[handle]);
        let get = |this: &mut Self, operand| this.value(scope, operand);
        Ok(match (expression, scope.frame) {
            (&Expression::Literal(literal), _) => match literal {
                Literal::Bool(holds) => Value::Bool(holds),
                Literal::I32(number) => Value::Int(number),
                Literal::U32(number) => Value::Uint(number),
                Literal::F32(number) => Value::Float(number),
                _ => return unsupported(literal),
            },
            (&Expression::Constant(it), _) => self.constant(module.constants[it].init)?,
            (&Expression::Override(it), _) => self.overridden(it)?,
            (&Expression::ZeroValue(of), _) => self.zero(&module.types[of].inner)?,
            (Expression::Compose { ty, components }, _) => {
                let whole: Value = components
                    .iter()
                    .map(|&it| get(self, it))
                    .collect::<Result<_, _>>()?;
                match module.types[*ty].inner {
                    TypeInner::Vector { .. } => whole
                        .parts()
                        .iter()
                        .flat_map(Value::parts)
                        .cloned()
                        .collect(),
                    _ => whole,
                }
            }
            (&Expression::Access { base, index }, _) => {
                let (base, index) = (get(self, base)?, get(self, index)?);
                self.part(base, index.bits())
            }
            (&Expression::AccessIndex { base, index }, _) => {
                let base = get(self, base)?;
                self.part(base, index)
            }
            (&Expression::Splat { size, value }, _) => {
                std::iter::repeat_n(get(self, value)?, size as usize).collect()
            }
            (
                &Expression::Swizzle {
                    size,
                    vector,
                    pattern,
                },
                _,
            ) => {
                let vector = get(self, vector)?;
                pattern[..size as usize]
                    .iter()
                    .map(|&it| vector.parts()[it as usize].clone())
                    .collect()
            }
            (&Expression::FunctionArgument(at), Some(frame)) => {
                frame.arguments[scope.lane][at as usize].clone()
            }
            (&Expression::LocalVariable(it), Some(frame)) => {
                Value::Pointer(Root::Own(frame.first_local + it.index()), [].into())
            }
            (&Expression::GlobalVariable(it), _) => match module.global_variables[it].space {
                naga::AddressSpace::Private => Value::Pointer(Root::Own(it.index()), [].into()),
                _ => Value::Pointer(Root::Shared(it), [].into()),
            },
            (&Expression::Load { pointer }, _) => {
                let (pointer, at) = (get(self, pointer)?, scope.expressions.get_span(handle));
                self.access(
                    Actor {
                        lane: scope.lane,
                        at,
                    },
                    &pointer,
                    None,
                )?
            }
            (&Expression::ArrayLength(array), _) => match get(self, array)? {
                Value::Pointer(Root::Shared(it), _) => {
                    Value::Uint((self.dispatch.length)(self.name(it)))
                }
                other => return unsupported(other),
            },
            (&Expression::Unary { op, expr }, _) => value::unary(op, &get(self, expr)?)?,
            (&Expression::Binary { op, left, right }, _) => {
                value::binary(op, &get(self, left)?, &get(self, right)?)?
            }
            (
                &Expression::Select {
                    condition,
                    accept,
                    reject,
                },
                _,
            ) => {
                let (test, then, otherwise) = (
                    get(self, condition)?,
                    get(self, accept)?,
                    get(self, reject)?,
                );
                each([&test, &then, &otherwise], &|[test, a, b]| {
                    Ok(if test.holds() { a } else { b }.clone())
                })?
            }
            (&Expression::Relational { fun, argument }, _) => Value::Bool(match fun {
                RelationalFunction::All => get(self, argument)?.parts().iter().all(Value::holds),
                RelationalFunction::Any => get(self, argument)?.parts().iter().any(Value::holds),
                _ => return unsupported(fun),
            }),
            (
                &Expression::Math {
                    fun,
                    arg,
                    arg1,
                    arg2,
                    arg3,
                },
                _,
            ) => {
                let arguments = [Some(arg), arg1, arg2, arg3]
                    .into_iter()
                    .flatten()
                    .map(|it| get(self, it));
                math::apply(fun, &arguments.collect::<Result<Vec<_>, _>>()?)?
            }
            (&Expression::As { expr, target }, _) => {
                each([&get(self, expr)?], &|[x]| Ok(x.convert(kind(target)?)))?
            }
            (&Expression::Bitcast { expr, ty }, _) => {
                let like = self.zero(&module.types[ty].inner)?;
                each([&like, &get(self, expr)?], &|[like, x]| {
                    Ok(like.with_bits(x.bits()))
                })?
            }
            _ => return unsupported(expression),
        })
    }

    fn part(&mut self, whole: Value, index: u32) -> Value {
        match whole {
            Value::Pointer(root, path) => {
                Value::Pointer(root, path.iter().copied().chain([index]).collect())
            }
            mut whole => exchange(&mut whole, &[index], None, &mut self.left_range),
        }
    }
}
