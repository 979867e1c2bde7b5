@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var layers: texture_2d_array<f32>;
@group(0) @binding(2) var shadow: texture_depth_2d;
@group(0) @binding(3) var smp: sampler;
@group(0) @binding(4) var compare: sampler_comparison;

@fragment
fn moved(@location(0) uv: vec2f) -> @location(0) vec4f {
    let scaled = uv * 2;
    if uv.x > 0.5 {
        return vec4f(fwidth(uv.y)); // expect: derivative_uniformity
    } else if uv.y > 0.5 {
        return textureSample(image, smp, scaled); // expect: derivative_uniformity
    }
    return textureSample(image, smp, uv); // expect: derivative_uniformity
}

@fragment
fn in_one_statement(@location(0) uv: vec2f) {
    _ = uv.x > 0.5 && textureSample(image, smp, uv).a > 0.5; // expect: derivative_uniformity
}

@fragment
fn first_level(@location(0) uv: vec2f) {
    var at = uv;
    if uv.x > 0.5 {
        at += 1;
        let inner = uv / 2;
        _ = textureSample(image, smp, (at), vec2(1)); // expect: derivative_uniformity
        _ = textureSample(layers, smp, inner, 3); // expect: derivative_uniformity
        _ = textureSample(shadow, smp, inner); // expect: derivative_uniformity
        _ = textureSampleBias(image, smp, inner, 2.0); // expect: derivative_uniformity
        _ = textureSampleCompare(shadow, compare, inner, 0.5); // expect: derivative_uniformity
    }
}

@fragment
fn filtered(@location(0) x: f32) {
    if x > 0.5 {
        let y = x * x;
        _ = dpdx(y); // expect: derivative_uniformity
    }
}
