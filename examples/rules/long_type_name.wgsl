alias Real = f32;

struct Vertex {
    position: vec3<f32>, // expect: long_type_name
    normal: vec3f,
    joints: array<vec4<u32>, 2>, // expect: long_type_name
}

var<private> turn: mat3x3<f32>; // expect: long_type_name
var<private> mask: vec2<bool>;
var<private> precise_enough: vec2<Real>;

fn up() -> vec3f {
    let inferred = vec3(0.0, 1.0, 0.0);
    return turn * vec3<f32>(0, 1, 0) + vec3f(inferred); // expect: long_type_name
}
