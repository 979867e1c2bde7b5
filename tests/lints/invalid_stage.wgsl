@group(0) @binding(0) var heights: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;

fn height(uv: vec2f) -> f32 {
    return textureSample(heights, smoothly, uv).x; // expect: invalid_stage
}

fn slope(uv: vec2f) -> f32 {
    return height(uv) / 2;
}

@compute @workgroup_size(8, 8)
fn erode(@builtin(global_invocation_id) id: vec3u) {
    if id.x < 100 {
        _ = slope(vec2f(id.xy));
    }
}
