struct Surface {
    @location(0) normal: vec3f,
    @location(1) uv: vec3f, // expect: unsupplied_input
}

@fragment
fn paint(
    surface: Surface,
    @location(2) fog: f32, // expect: unsupplied_input
) -> @location(0) vec4f {
    return vec4f(surface.normal + surface.uv, fog);
}
