struct Ray { origin: vec3f, length: f32 }

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var layers: texture_2d_array<f32>;
@group(0) @binding(2) var linear: sampler;
var<workgroup> total: atomic<u32>;

fn half(x: f32) -> f32 { return x / 2; }

fn calls(uv: vec2f, n: u32, shift: vec2i) {
    _ = clamp(n, 0.0, uv.x); // expect: invalid_call
    _ = half(n); // expect: invalid_call
    _ = vec4f(uv, 1.0); // expect: invalid_call
    _ = Ray(uv, 1); // expect: invalid_call
    _ = textureLoad(image, uv, 0); // expect: invalid_call
    _ = textureSampleLevel(layers, linear, uv, 0.0); // expect: invalid_call
    _ = textureSampleLevel(image, linear, uv, 0, shift); // expect: invalid_call
    _ = textureSampleLevel(image, linear, uv, 0, vec2(8, 0)); // expect: invalid_call
    atomicAdd(total, 1); // expect: invalid_call
    _ = textureSampleLevel(image, linear, uv, 0, vec2(-8, 7)) * half(3);
}
