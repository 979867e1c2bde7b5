struct Placed {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) layer: u32, // expect: invalid_interface
    @location(0) fog: f32, // expect: invalid_interface
}

@vertex
fn place(@location(0) layer: u32) -> Placed {
    return Placed();
}

@compute @workgroup_size(64)
fn cull(@builtin(global_invocation_id) id: u32) {} // expect: invalid_interface
