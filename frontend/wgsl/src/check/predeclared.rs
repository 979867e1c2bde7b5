//! The predeclared names and structs of WGSL and of wgpu.

use shadelog_facts::Symbol;

use super::Checker;
use super::builtins::Builtin;
use super::constants::Value;
use super::generators::Generator;
use super::names::Resolved;
use super::textures::TextureKind;
use super::types::{Scalar, Shape, Type, TypeId};

const OPAQUE: &str = "acceleration_structure ray_query hit_object";

const COOPERATIVE: &str = "coop_mat8x8 coop_mat16x16 subgroup_matrix_left subgroup_matrix_right \
    subgroup_matrix_result";

/// Only for suggestions: the rest are known by their form.
const COMMON: &str = "bool i32 u32 f32 f16 array atomic ptr binding_array buffer sampler sampler_comparison \
    vec2 vec3 vec4 vec2f vec3f vec4f vec2i vec3i vec4i vec2u vec3u vec4u mat2x2 mat3x3 mat4x4 \
    mat2x2f mat3x3f mat4x4f";

const RAY_FLAGS: [&str; 10] = [
    "FORCE_OPAQUE",
    "FORCE_NO_OPAQUE",
    "TERMINATE_ON_FIRST_HIT",
    "SKIP_CLOSEST_HIT_SHADER",
    "CULL_BACK_FACING",
    "CULL_FRONT_FACING",
    "CULL_OPAQUE",
    "CULL_NO_OPAQUE",
    "SKIP_TRIANGLES",
    "SKIP_AABBS",
];

pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
    [OPAQUE, COOPERATIVE, COMMON]
        .into_iter()
        .flat_map(|list| list.split(' '))
        .chain(TextureKind::all().map(|kind| kind.name()))
        .chain(Builtin::names())
}

fn ray_constant(name: &str) -> Option<i64> {
    if let Some(kind) = name.strip_prefix("RAY_QUERY_INTERSECTION_") {
        return ["NONE", "TRIANGLE", "GENERATED", "AABB"]
            .iter()
            .position(|&k| k == kind)
            .map(|n| n as i64);
    }
    match name.strip_prefix("RAY_FLAG_")? {
        "NONE" => Some(0),
        flag => RAY_FLAGS
            .iter()
            .position(|&known| known == flag)
            .map(|bit| 1 << bit),
    }
}

/// `vecN` or `matCxR`, with the scalar that a last letter names.
fn shape(name: &str) -> Option<(Generator, Option<Scalar>)> {
    let (generator, rest) = match name.as_bytes() {
        [b'v', b'e', b'c', n @ b'2'..=b'4', rest @ ..] => (Generator::Vector(n - b'0'), rest),
        [
            b'm',
            b'a',
            b't',
            c @ b'2'..=b'4',
            b'x',
            r @ b'2'..=b'4',
            rest @ ..,
        ] => (Generator::Matrix(c - b'0', r - b'0'), rest),
        _ => return None,
    };
    let scalar = match (rest, generator) {
        (b"", _) => None,
        (b"f", _) => Some(Scalar::F32),
        (b"h", _) => Some(Scalar::F16),
        (b"i", Generator::Vector(_)) => Some(Scalar::I32),
        (b"u", Generator::Vector(_)) => Some(Scalar::U32),
        _ => return None,
    };
    Some((generator, scalar))
}

impl Checker<'_> {
    pub(super) fn predeclared(&mut self, symbol: Symbol) -> Option<Resolved> {
        let name = self.facts.symbols().text(symbol);
        if let Some(scalar) = Scalar::named(name) {
            return Some(Resolved::Type(scalar.ty()));
        }
        if let Some((generator, scalar)) = shape(name) {
            let (columns, rows) = match generator {
                Generator::Matrix(columns, rows) => (columns, rows),
                Generator::Vector(rows) => (1, rows),
                _ => return None,
            };
            let shaped = |scalar| {
                Resolved::Type(self.out.types.shaped(Shape {
                    columns,
                    rows,
                    scalar,
                }))
            };
            return Some(scalar.map_or(Resolved::Generator(symbol, generator), shaped));
        }
        if let Some(value) = ray_constant(name) {
            return Some(Resolved::Constant(
                Scalar::U32,
                self.out.values.all.push(Value::Int(value)),
            ));
        }
        let generator = match name {
            "sampler" | "sampler_comparison" => {
                return Some(Resolved::Type(self.out.types.intern(Type::Sampler(symbol))));
            }
            "RayDesc" => return Some(Resolved::Type(self.ray_description())),
            "RayIntersection" => return Some(Resolved::Type(self.ray_intersection())),
            "array" => Generator::Array,
            "binding_array" => Generator::BindingArray,
            "atomic" => Generator::Atomic,
            "ptr" => Generator::Pointer,
            "buffer" => Generator::Buffer,
            _ if OPAQUE.split(' ').any(|known| known == name) => Generator::Opaque,
            _ if COOPERATIVE.split(' ').any(|known| known == name) => Generator::Cooperative,
            _ => match TextureKind::all().find(|kind| kind.name() == name) {
                Some(kind) => Generator::Texture(kind),
                None => return Some(Resolved::Builtin(symbol, Builtin::named(name)?)),
            },
        };
        Some(Resolved::Generator(symbol, generator))
    }

    /// A struct that the language declares, made on first use.
    pub(super) fn builtin_struct(&mut self, name: &str, fields: &[(&str, TypeId)]) -> TypeId {
        let member = |&(name, ty)| (self.facts.symbol(name), ty);
        let members: Vec<_> = fields.iter().map(member).collect();
        self.out
            .types
            .predeclared(self.facts.symbol(name), &members)
    }

    fn ray_description(&mut self) -> TypeId {
        let (uint, float, point) = (
            Scalar::U32.ty(),
            Scalar::F32.ty(),
            self.out.types.vector(3, Scalar::F32),
        );
        let fields = [
            ("flags", uint),
            ("cull_mask", uint),
            ("tmin", float),
            ("tmax", float),
            ("origin", point),
            ("dir", point),
        ];
        self.builtin_struct("RayDesc", &fields)
    }

    pub(super) fn ray_intersection(&mut self) -> TypeId {
        let (uint, float) = (Scalar::U32.ty(), Scalar::F32.ty());
        let transform = self.out.types.shaped(Shape {
            columns: 4,
            rows: 3,
            scalar: Scalar::F32,
        });
        let fields = [
            ("kind", uint),
            ("t", float),
            ("instance_custom_data", uint),
            ("instance_index", uint),
            ("sbt_record_offset", uint),
            ("geometry_index", uint),
            ("primitive_index", uint),
            ("barycentrics", self.out.types.vector(2, Scalar::F32)),
            ("front_face", Scalar::Bool.ty()),
            ("object_to_world", transform),
            ("world_to_object", transform),
        ];
        self.builtin_struct("RayIntersection", &fields)
    }
}
