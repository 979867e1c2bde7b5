@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var filtering: sampler;
@group(0) @binding(2) var<uniform> enabled: u32;

@fragment
fn under_an_input(@location(0) uv: vec2f) -> @location(0) vec4f {
    if uv.x > 0.5 {
        return textureSample(image, filtering, uv); // expect: derivative_uniformity
    }
    return vec4f();
}

@fragment
fn together(@location(0) uv: vec2f) -> @location(0) vec4f {
    if enabled != 0 { return textureSample(image, filtering, uv); }
    if uv.x > 0.5 { return textureSampleLevel(image, filtering, uv, 0); }
    return vec4f();
}
