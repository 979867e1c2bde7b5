//! What the rest of the lowering needs to know of each expression: its node, its type, and the memory
//! that it points into.

use naga::proc::{ResolveContext, ResolveError, TypeResolution};
use naga::{AddressSpace, Expression as E, Handle, SampleLevel, ShaderStage, TypeInner};
use shadelog_facts::{Access, Expr, Node, Space, Variable};

use super::Lowering;
use crate::handles::{Held, Holder, evaluator};
use crate::index::Body;
use crate::listing::Extra;
use crate::spelling;

/// The expressions of one arena.
pub(super) struct Values(Vec<Value>);

pub(super) struct Value {
    /// What stands for it in the core schema. For a result, that is the statement.
    pub(super) node: Expr,
    /// `None` where it is ill-typed, or rests on a broken handle.
    pub(super) ty: Option<TypeResolution>,
    pub(super) view: Option<View>,
    pub(super) is_const: bool,
}

/// What a pointer points into.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub(super) root: Variable,
    pub(super) memory: Memory,
    /// Whether it points to all of the root.
    pub(super) is_whole: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Memory {
    /// A local variable or what a parameter points to, in the `function` address space. The
    /// arguments are numbered first, and then the local variables.
    Tracked(usize),
    Untracked(Space, Access),
}

impl Values {
    pub(super) fn get(&self, handle: Handle<E>) -> Option<&Value> {
        self.0.get(handle.index())
    }

    pub(super) fn at(&self, index: usize) -> &Value {
        &self.0[index]
    }

    /// The operands among `handles`, in order, with `None` for one that dangles.
    pub(super) fn operands(&self, handles: Vec<Held>) -> impl Iterator<Item = Option<&Value>> {
        handles
            .into_iter()
            .filter(Held::is_operand)
            .map(|held| self.0.get(held.index as usize))
    }
}

impl Value {
    /// Its type; for a pointer, the type of what is stored.
    pub(super) fn stored_type(&self, module: &naga::Module) -> Option<TypeResolution> {
        let ty = self.ty.as_ref()?;
        ty.inner_with(&module.types)
            .pointer_base_type()
            .or_else(|| Some(ty.clone()))
    }

    pub(super) fn points_to_atomic(&self, module: &naga::Module) -> bool {
        self.stored_type(module)
            .is_some_and(|ty| matches!(ty.inner_with(&module.types), TypeInner::Atomic(_)))
    }
}

impl<'m> Lowering<'m> {
    /// Looks at the expressions of `body`; outside any, at the global ones. Each sees only those
    /// before it, so no cycle can trap the look.
    pub(super) fn values(&mut self, body: Option<&Body<'m>>) -> Values {
        let (run, arena) = self.index.expressions(body);
        let mut values = Values(Vec::with_capacity(run.len()));
        for (item, (_, expression)) in run.iter().zip(arena.iter()) {
            let node = match body {
                Some(body) if takes_derivative(expression) => {
                    self.extra(Extra::InFunction(item, body.held))
                }
                _ => item,
            };
            values.0.push(Value {
                node: Expr(node),
                ty: self.resolve(expression, body, &values),
                view: body.and_then(|body| self.view(expression, body, &values)),
                is_const: is_const(expression, &values),
            });
        }
        if let Some(body) = body {
            join_results(body, &mut values);
        }
        values
    }

    /// naga's resolver follows handles unchecked, so it gets only those that are sound.
    fn resolve(
        &self,
        expression: &E,
        body: Option<&Body>,
        earlier: &Values,
    ) -> Option<TypeResolution> {
        let handles = expression.handles();
        if handles
            .iter()
            .any(|&held| self.index.find(held, body).is_none())
        {
            return None;
        }
        // To refuse a compound operand of arithmetic, it prints the whole type, by recursion.
        let is_arithmetic = matches!(
            expression,
            E::Binary { .. } | E::Math { .. } | E::Relational { .. } | E::As { .. }
        );
        let is_compound = |value: Option<&Value>| {
            let inner = value
                .and_then(|value| value.ty.as_ref())
                .map(|ty| ty.inner_with(&self.module.types));
            matches!(
                inner,
                Some(
                    TypeInner::Array { .. }
                        | TypeInner::Struct { .. }
                        | TypeInner::BindingArray { .. }
                        | TypeInner::Pointer { .. }
                )
            )
        };
        if is_arithmetic && earlier.operands(handles).any(is_compound) {
            return None;
        }
        let no_locals = naga::Arena::new();
        let (locals, arguments) = body.map_or((&no_locals, &[][..]), |body| {
            (&body.function.local_variables, &body.function.arguments)
        });
        let past = |operand| {
            let ty = earlier.get(operand).and_then(|value| value.ty.as_ref());
            ty.ok_or(ResolveError::InvalidScalar(operand))
        };
        let ty = ResolveContext::with_locals(self.module, locals, arguments)
            .resolve(expression, past)
            .ok()?;
        match ty {
            TypeResolution::Handle(base)
            | TypeResolution::Value(TypeInner::Pointer { base, .. }) => {
                self.types.is_sound(base).then_some(ty)
            }
            TypeResolution::Value(_) => Some(ty),
        }
    }

    fn view(&self, expression: &E, body: &Body, earlier: &Values) -> Option<View> {
        let whole = |root: Node, memory| View {
            root: Variable(root),
            memory,
            is_whole: true,
        };
        Some(match *expression {
            E::Access { base, .. } | E::AccessIndex { base, .. } => View {
                is_whole: false,
                ..earlier.get(base)?.view?
            },
            E::LocalVariable(local) => whole(
                body.locals.get(local.index())?,
                Memory::Tracked(body.arguments.len() + local.index()),
            ),
            E::GlobalVariable(global) => {
                let space = self.module.global_variables.try_get(global).ok()?.space;
                whole(
                    self.index.global_variables.at(global.index()),
                    self.untracked(space, body)?,
                )
            }
            E::FunctionArgument(position) => {
                let position = position as usize;
                let memory = match self.pointer_space(body.function.arguments.get(position)?)? {
                    AddressSpace::Function => Memory::Tracked(position),
                    space => self.untracked(space, body)?,
                };
                whole(body.arguments.at(position), memory)
            }
            _ => return None,
        })
    }

    pub(super) fn pointer_space(&self, argument: &naga::FunctionArgument) -> Option<AddressSpace> {
        self.module
            .types
            .get_handle(argument.ty)
            .ok()?
            .inner
            .pointer_space()
    }

    fn untracked(&self, space: AddressSpace, body: &Body) -> Option<Memory> {
        let (word, access) = spelling::space(space);
        match space {
            // A texture or a sampler is a value, not a pointer.
            AddressSpace::Handle => None,
            // Only the task stage can write its payload.
            AddressSpace::TaskPayload
                if !body.entry.map_or(self.has_task_stage, |entry| {
                    entry.stage == ShaderStage::Task
                }) =>
            {
                Some(Memory::Untracked(word, Access::Read))
            }
            _ => Some(Memory::Untracked(word, access)),
        }
    }
}

/// Makes each statement that has a result stand for it, as a call does for its value in WGSL.
fn join_results(body: &Body, values: &mut Values) {
    let expressions: Vec<_> = body
        .function
        .expressions
        .iter()
        .map(|(_, e)| evaluator(e))
        .collect();
    for (at, step) in body.outline.iter().enumerate().rev() {
        for held in step.kind.handles() {
            let index = held.index as usize;
            if held.result_of.is_some() && held.result_of.as_ref() == expressions.get(index) {
                values.0[index].node = Expr(body.step(at).0);
            }
        }
    }
}

fn takes_derivative(expression: &E) -> bool {
    matches!(
        expression,
        E::Derivative { .. }
            | E::ImageSample {
                gather: None,
                level: SampleLevel::Auto | SampleLevel::Bias(_),
                ..
            }
    )
}

/// Whether `expression` is constant if its operands are.
pub(super) fn is_pure(expression: &E) -> bool {
    matches!(
        expression,
        E::Literal(_)
            | E::Constant(_)
            | E::ZeroValue(_)
            | E::Compose { .. }
            | E::Access { .. }
            | E::AccessIndex { .. }
            | E::Splat { .. }
            | E::Swizzle { .. }
            | E::Unary { .. }
            | E::Binary { .. }
            | E::Select { .. }
            | E::Relational { .. }
            | E::Math { .. }
            | E::As { .. }
            | E::Bitcast { .. }
    )
}

fn is_const(expression: &E, earlier: &Values) -> bool {
    is_pure(expression)
        && earlier
            .operands(expression.handles())
            .all(|operand| operand.is_some_and(|value| value.is_const))
}
