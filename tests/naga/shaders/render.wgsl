// Textures, matrices, interface structs and diagnostic filters.

diagnostic(info, derivative_uniformity);

struct Camera { view: mat4x4<f32>, tint: vec3<f32> }
struct Varyings { @builtin(position) position: vec4<f32>, @location(0) uv: vec2<f32> }

@group(0) @binding(0) var<uniform> camera: Camera;
@group(1) @binding(0) var albedo: texture_2d_array<f32>;
@group(1) @binding(1) var shadows: texture_depth_2d;
@group(1) @binding(2) var linear: sampler;
@group(1) @binding(3) var compare: sampler_comparison;
@group(1) @binding(4) var history: texture_storage_2d<rgba8unorm, write>;
@group(1) @binding(5) var spare: texture_cube<f32>;

@vertex
fn vertex(@location(0) position: vec3<f32>) -> Varyings {
    return Varyings(camera.view * vec4(position, 1.0), position.yx * 0.5);
}

@diagnostic(off, derivative_uniformity)
fn shade(uv: vec2<f32>) -> vec4<f32> {
    let base = textureSampleBias(albedo, linear, uv, 1, 0.5, vec2(1, -1));
    let far = textureSampleGrad(albedo, linear, uv, 0, dpdx(uv), dpdyFine(uv));
    return mix(base, far, textureSampleCompare(shadows, compare, uv, 0.25)) + textureGather(2, albedo, linear, uv, 0);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    var color = shade(in.uv);
    let texel = vec2<u32>(in.position.xy) % textureDimensions(albedo, 0);
    color.a = pow(textureLoad(albedo, texel, 0, 0).a, 2.2);
    if any(color.rgb < camera.tint) { discard; }
    textureStore(history, texel, color);
    return color * bitcast<f32>(texel.x);
}
