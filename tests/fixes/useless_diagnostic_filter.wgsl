@diagnostic(off, derivative_uniformity) // expect: useless_diagnostic_filter
@fragment
fn main(@location(0) x: f32) {
    @diagnostic(off, subgroup_uniformity) if x > 0 { discard; } // expect: useless_diagnostic_filter
}
