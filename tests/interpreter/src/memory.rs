//! Workgroup memory and buffers, which hold only what was stored.

use naga::{AddressSpace, ArraySize, GlobalVariable, Handle, Scalar, ScalarKind, Span, TypeInner};

use crate::shadow::{Access, Kind};
use crate::statements::Machine;
use crate::value::{Root, Value};
use crate::{Fault, Invocation, unsupported};

/// One invocation, at one place in the text.
#[derive(Clone, Copy)]
pub struct Actor {
    pub lane: usize,
    pub at: Span,
}

impl Machine<'_> {
    pub fn name(&self, variable: Handle<GlobalVariable>) -> &str {
        self.module.global_variables[variable]
            .name
            .as_deref()
            .unwrap_or_default()
    }

    /// How many parts a type has. A runtime-sized array is part of `variable`.
    pub fn count(
        &mut self,
        of: &TypeInner,
        variable: Option<Handle<GlobalVariable>>,
    ) -> Result<u32, Fault> {
        Ok(match *of {
            TypeInner::Vector { size, .. } | TypeInner::Matrix { columns: size, .. } => size.into(),
            TypeInner::Struct { ref members, .. } => members.len() as u32,
            TypeInner::Array { size, .. } => match (size, variable) {
                (ArraySize::Constant(count), _) => count.get(),
                (ArraySize::Pending(count), _) => self.overridden(count)?.bits(),
                (ArraySize::Dynamic, Some(variable)) => (self.dispatch.length)(self.name(variable)),
                (ArraySize::Dynamic, None) => return unsupported(of),
            },
            _ => return unsupported(of),
        })
    }

    fn part_type(&self, of: &TypeInner, index: u32) -> TypeInner {
        match *of {
            TypeInner::Vector { scalar, .. } => TypeInner::Scalar(scalar),
            TypeInner::Matrix {
                rows: size, scalar, ..
            } => TypeInner::Vector { size, scalar },
            TypeInner::Struct { ref members, .. } => {
                self.module.types[members[index as usize].ty].inner.clone()
            }
            TypeInner::Array { base, .. } => self.module.types[base].inner.clone(),
            _ => panic!("{of:?} has no parts"),
        }
    }

    pub fn zero(&mut self, of: &TypeInner) -> Result<Value, Fault> {
        match *of {
            TypeInner::Scalar(scalar) => Ok(Value::of(kind(scalar)?, 0)),
            _ => (0..self.count(of, None)?)
                .map(|at| self.zero(&self.part_type(of, at)))
                .collect(),
        }
    }

    /// The type at the end of `path`, whether all of that is in range, and how much of it leads to
    /// a vector, if it goes into one.
    pub fn follow(
        &mut self,
        variable: Handle<GlobalVariable>,
        path: &[u32],
    ) -> Result<(TypeInner, bool, Option<usize>), Fault> {
        let mut of = self.module.types[self.module.global_variables[variable].ty]
            .inner
            .clone();
        let (mut is_inside, mut vector) = (true, None);
        for (depth, &index) in path.iter().enumerate() {
            is_inside &= index < self.count(&of, Some(variable))?;
            vector = matches!(of, TypeInner::Vector { .. }).then_some(depth);
            of = self.part_type(&of, index);
        }
        self.left_range |= !is_inside;
        Ok((of, is_inside, vector))
    }

    /// Gives what `pointer` points to, and stores `new` there if there is one.
    pub fn access(
        &mut self,
        actor: Actor,
        pointer: &Value,
        new: Option<&Value>,
    ) -> Result<Value, Fault> {
        self.access_as(
            if new.is_some() {
                Kind::Store
            } else {
                Kind::Load
            },
            actor,
            pointer,
            new,
        )
    }

    pub fn access_as(
        &mut self,
        kind: Kind,
        actor: Actor,
        pointer: &Value,
        new: Option<&Value>,
    ) -> Result<Value, Fault> {
        match pointer {
            Value::Pointer(Root::Own(slot), path) => Ok(exchange(
                &mut self.own[actor.lane][*slot],
                path,
                new,
                &mut self.left_range,
            )),
            &Value::Pointer(Root::Shared(variable), ref path) => {
                let (of, is_inside, vector) = self.follow(variable, path)?;
                if let (true, Some(depth)) = (is_inside, vector) {
                    self.touch(actor, variable, &path[..depth], kind);
                }
                let visit = Visit {
                    actor,
                    variable,
                    kind,
                    is_inside,
                };
                self.visit(visit, &of, &mut path.to_vec(), vector.is_some(), new)
            }
            _ => unsupported(pointer),
        }
    }

    fn visit(
        &mut self,
        visit: Visit,
        of: &TypeInner,
        path: &mut Vec<u32>,
        in_vector: bool,
        new: Option<&Value>,
    ) -> Result<Value, Fault> {
        let Visit {
            actor,
            variable,
            is_inside,
            ..
        } = visit;
        let touched = match (of, visit.kind) {
            (TypeInner::Atomic(_), Kind::Load) => None,
            (TypeInner::Atomic(_), Kind::Store) => Some(Kind::AtomicStore),
            (TypeInner::Atomic(_) | TypeInner::Scalar(_) | TypeInner::Vector { .. }, kind) => {
                Some(kind)
            }
            _ => None,
        };
        if let Some(kind) = touched.filter(|_| is_inside && !in_vector) {
            self.touch(actor, variable, path, kind);
        }
        let (&TypeInner::Scalar(scalar) | &TypeInner::Atomic(scalar)) = of else {
            let count = self.count(of, Some(variable))?;
            let part = |at: u32| {
                path.push(at);
                let (part, new) = (
                    self.part_type(of, at),
                    new.map(|it| &it.parts()[at as usize]),
                );
                let old = self.visit(
                    visit,
                    &part,
                    path,
                    matches!(of, TypeInner::Vector { .. }),
                    new,
                );
                path.pop();
                old
            };
            return (0..count).map(part).collect();
        };
        let key = (variable, path.clone());
        let old = match new.filter(|_| is_inside) {
            Some(new) => self.stored.insert(key, new.clone()),
            None => self.stored.get(&key).cloned(),
        };
        let is_input =
            is_inside && self.module.global_variables[variable].space != AddressSpace::WorkGroup;
        let first = || {
            if is_input {
                (self.dispatch.input)(self.name(variable), path)
            } else {
                0
            }
        };
        let kind = kind(scalar)?;
        Ok(old.unwrap_or_else(|| Value::of(kind, first())))
    }

    fn touch(&mut self, actor: Actor, variable: Handle<GlobalVariable>, path: &[u32], kind: Kind) {
        let by = Invocation {
            group: self.group,
            lane: actor.lane as u32,
        };
        let epoch = match self.module.global_variables[variable].space {
            AddressSpace::WorkGroup => self.workgroup_epoch,
            AddressSpace::Storage { access } if access.contains(naga::StorageAccess::STORE) => {
                self.storage_epoch
            }
            _ => return,
        };
        if self.dispatch.watched.is_empty() || self.dispatch.watched.contains(&by) {
            let access = Access {
                by,
                at: actor.at,
                kind,
                epoch,
            };
            self.shadow.touch((variable, path.to_vec()), access);
        }
    }
}

#[derive(Clone, Copy)]
struct Visit {
    actor: Actor,
    variable: Handle<GlobalVariable>,
    kind: Kind,
    is_inside: bool,
}

pub fn kind(scalar: Scalar) -> Result<ScalarKind, Fault> {
    match scalar.width == 4 || scalar.kind == ScalarKind::Bool {
        true => Ok(scalar.kind),
        false => unsupported(scalar),
    }
}

/// Gives the part of `whole` at `path`, and puts `new` there if there is one.
pub fn exchange(
    whole: &mut Value,
    path: &[u32],
    new: Option<&Value>,
    left_range: &mut bool,
) -> Value {
    match (whole, path) {
        (Value::Parts(parts), &[index, ref rest @ ..]) if (index as usize) < parts.len() => {
            match new {
                Some(_) => exchange(
                    &mut std::rc::Rc::make_mut(parts)[index as usize],
                    rest,
                    new,
                    left_range,
                ),
                None => exchange(&mut parts[index as usize].clone(), rest, None, left_range),
            }
        }
        (whole, [_, rest @ ..]) => {
            *left_range = true;
            exchange(&mut zeroed(&whole.parts()[0]), rest, None, left_range)
        }
        (whole, []) => match new {
            Some(new) => std::mem::replace(whole, new.clone()),
            None => whole.clone(),
        },
    }
}

fn zeroed(like: &Value) -> Value {
    match like {
        Value::Parts(parts) => parts.iter().map(zeroed).collect(),
        scalar => scalar.with_bits(0),
    }
}
