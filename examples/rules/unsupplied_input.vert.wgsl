struct Placed {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) uv: vec2f,
}

@vertex
fn place(@location(2) unseen: f32) -> Placed { return Placed(); }
