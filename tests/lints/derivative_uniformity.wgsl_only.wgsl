// SPIR-V has no filters, and its `OpKill` leaves for good.
@diagnostic(off, derivative_uniformity)
fn edge(x: f32) -> f32 { return fwidth(x); }

@fragment
fn together(@location(0) uv: vec2f) -> @location(0) vec4f {
    if uv.y > 0.5 { discard; }
    let slope = dpdx(uv.x);
    if uv.x > 0.5 { return vec4f(edge(uv.x)); }
    return vec4f(slope);
}
