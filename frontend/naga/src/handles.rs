//! Where naga's IR keeps its handles. Lowering reads them and compaction rewrites them through the
//! same walk, so the two cannot disagree.
//!
//! Every pattern here names all its fields. Operands come in the order of WGSL's arguments.

mod expression;
mod statement;

use naga::{ArraySize, Handle, TypeInner};
use serde::Deserialize;
use serde::de::value::{Error, U32Deserializer};
use shadelog_facts::Evaluator;

use crate::index::Arena;

pub(crate) use expression::evaluator;
pub(crate) use statement::without_blocks;

/// A handle, with its type turned into a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Held {
    pub(crate) arena: Arena,
    pub(crate) index: u32,
    /// For the result of a statement, the kind of statement.
    pub(crate) result_of: Option<Evaluator>,
}

impl Held {
    pub(crate) fn new<T>(arena: Arena, handle: Handle<T>) -> Self {
        Self::at(arena, handle.index())
    }

    pub(crate) fn at(arena: Arena, index: usize) -> Self {
        let index = u32::try_from(index).unwrap_or(u32::MAX);
        Self {
            arena,
            index,
            result_of: None,
        }
    }

    /// The typed handle. serde is naga's only public way to make one; it takes all but `u32::MAX`.
    pub(crate) fn handle<T>(self) -> Option<Handle<T>> {
        Handle::deserialize(U32Deserializer::<Error>::new(self.index)).ok()
    }

    /// Whether it names an expression whose value the holder needs.
    pub(crate) fn is_operand(&self) -> bool {
        self.arena == Arena::Expressions && self.result_of.is_none()
    }
}

/// A part of a module that holds handles, and is cheap to copy.
pub(crate) trait Holder: Clone {
    /// Shows each handle to `walk`.
    fn walk(&mut self, walk: &mut Walk);

    /// The handles, in order.
    fn handles(&self) -> Vec<Held> {
        let mut handles = Vec::new();
        self.clone().walk(&mut Walk(&mut |held| {
            handles.push(held);
            held.index
        }));
        handles
    }
}

/// Is shown handles, and gives each its new index.
pub(crate) struct Walk<'a>(pub(crate) &'a mut dyn FnMut(Held) -> u32);

impl Walk<'_> {
    pub(crate) fn handle<T>(&mut self, arena: Arena, handle: &mut Handle<T>) {
        self.replace(Held::new(arena, *handle), handle);
    }

    pub(crate) fn each<'h, T: 'h>(
        &mut self,
        arena: Arena,
        handles: impl IntoIterator<Item = &'h mut Handle<T>>,
    ) {
        for handle in handles {
            self.handle(arena, handle);
        }
    }

    fn operands<'h>(
        &mut self,
        handles: impl IntoIterator<Item = &'h mut Handle<naga::Expression>>,
    ) {
        self.each(Arena::Expressions, handles);
    }

    fn result<'h>(
        &mut self,
        of: Evaluator,
        result: impl Into<Option<&'h mut Handle<naga::Expression>>>,
    ) {
        if let Some(handle) = result.into() {
            let held = Held::new(Arena::Expressions, *handle);
            self.replace(
                Held {
                    result_of: Some(of),
                    ..held
                },
                handle,
            );
        }
    }

    fn replace<T>(&mut self, held: Held, handle: &mut Handle<T>) {
        let index = (self.0)(held);
        *handle = Held { index, ..held }.handle().unwrap_or(*handle);
    }
}

impl Holder for naga::Type {
    fn walk(&mut self, walk: &mut Walk) {
        let Self { name: _, inner } = self;
        match inner {
            TypeInner::Pointer { base, space: _ } => walk.handle(Arena::Types, base),
            TypeInner::Array {
                base,
                size,
                stride: _,
            }
            | TypeInner::BindingArray { base, size } => {
                walk.handle(Arena::Types, base);
                match size {
                    ArraySize::Pending(length) => walk.handle(Arena::Overrides, length),
                    ArraySize::Constant(_) | ArraySize::Dynamic => {}
                }
            }
            TypeInner::Struct { members, span: _ } => {
                for naga::StructMember {
                    name: _,
                    ty,
                    binding: _,
                    offset: _,
                } in members
                {
                    walk.handle(Arena::Types, ty);
                }
            }
            TypeInner::Scalar(_)
            | TypeInner::Vector { size: _, scalar: _ }
            | TypeInner::Matrix {
                columns: _,
                rows: _,
                scalar: _,
            }
            | TypeInner::CooperativeMatrix {
                columns: _,
                rows: _,
                scalar: _,
                role: _,
            }
            | TypeInner::Atomic(_)
            | TypeInner::ValuePointer {
                size: _,
                scalar: _,
                space: _,
            }
            | TypeInner::Image {
                dim: _,
                arrayed: _,
                class: _,
            }
            | TypeInner::Sampler { comparison: _ }
            | TypeInner::AccelerationStructure { vertex_return: _ }
            | TypeInner::RayQuery { vertex_return: _ }
            | TypeInner::HitObject => {}
        }
    }
}

impl Holder for naga::SpecialTypes {
    fn walk(&mut self, walk: &mut Walk) {
        let Self {
            ray_desc,
            ray_intersection,
            ray_vertex_return,
            external_texture_params,
            external_texture_transfer_function,
            predeclared_types,
        } = self;
        let fixed = [
            ray_desc,
            ray_intersection,
            ray_vertex_return,
            external_texture_params,
            external_texture_transfer_function,
        ];
        walk.each(Arena::Types, fixed.into_iter().flatten());
        walk.each(Arena::Types, predeclared_types.values_mut());
    }
}

impl Holder for naga::Constant {
    fn walk(&mut self, walk: &mut Walk) {
        let Self { name: _, ty, init } = self;
        walk.handle(Arena::Types, ty);
        walk.handle(Arena::GlobalExpressions, init);
    }
}

impl Holder for naga::Override {
    fn walk(&mut self, walk: &mut Walk) {
        let Self {
            name: _,
            id: _,
            ty,
            init,
        } = self;
        walk.handle(Arena::Types, ty);
        walk.each(Arena::GlobalExpressions, init);
    }
}

impl Holder for naga::GlobalVariable {
    fn walk(&mut self, walk: &mut Walk) {
        let Self {
            name: _,
            space: _,
            binding: _,
            ty,
            init,
            memory_decorations: _,
        } = self;
        walk.handle(Arena::Types, ty);
        walk.each(Arena::GlobalExpressions, init);
    }
}

impl Holder for naga::diagnostic_filter::DiagnosticFilterNode {
    fn walk(&mut self, walk: &mut Walk) {
        let Self { inner: _, parent } = self;
        walk.each(Arena::DiagnosticFilters, parent);
    }
}

impl Holder for naga::FunctionArgument {
    fn walk(&mut self, walk: &mut Walk) {
        let Self {
            name: _,
            ty,
            binding: _,
        } = self;
        walk.handle(Arena::Types, ty);
    }
}

impl Holder for naga::FunctionResult {
    fn walk(&mut self, walk: &mut Walk) {
        let Self { ty, binding: _ } = self;
        walk.handle(Arena::Types, ty);
    }
}

impl Holder for naga::LocalVariable {
    fn walk(&mut self, walk: &mut Walk) {
        let Self { name: _, ty, init } = self;
        walk.handle(Arena::Types, ty);
        walk.each(Arena::Expressions, init);
    }
}

/// An entry point's own handles. Those of its function are walked apart.
impl Holder for naga::EntryPoint {
    fn walk(&mut self, walk: &mut Walk) {
        let Self {
            name: _,
            stage: _,
            early_depth_test: _,
            workgroup_size: _,
            workgroup_size_overrides,
            function: _,
            mesh_info,
            task_payload,
            incoming_ray_payload,
        } = self;
        walk.each(
            Arena::GlobalExpressions,
            workgroup_size_overrides.iter_mut().flatten().flatten(),
        );
        walk.each(
            Arena::GlobalVariables,
            task_payload.iter_mut().chain(incoming_ray_payload),
        );
        if let Some(naga::MeshStageInfo {
            topology: _,
            max_vertices: _,
            max_vertices_override,
            max_primitives: _,
            max_primitives_override,
            vertex_output_type,
            primitive_output_type,
            output_variable,
        }) = mesh_info
        {
            walk.each(
                Arena::GlobalExpressions,
                max_vertices_override
                    .iter_mut()
                    .chain(max_primitives_override),
            );
            walk.each(Arena::Types, [vertex_output_type, primitive_output_type]);
            walk.handle(Arena::GlobalVariables, output_variable);
        }
    }
}

/// A copy of an entry point that is cheap to copy again.
pub(crate) fn without_function(entry: &naga::EntryPoint) -> naga::EntryPoint {
    naga::EntryPoint {
        name: String::new(),
        function: naga::Function::default(),
        mesh_info: entry.mesh_info.clone(),
        ..*entry
    }
}
