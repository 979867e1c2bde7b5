struct Placed {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) uv: vec2f,
}

@vertex
fn place() -> Placed {
    return Placed();
}

struct Taken {
    @location(0) normal: vec4f, // expect: stage_mismatch
    @location(1) uv: vec2f,
    @location(2) fog: f32, // expect: stage_mismatch
}

@fragment
fn paint(in: Taken) {}
