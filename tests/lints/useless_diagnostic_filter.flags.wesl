@diagnostic(off, derivative_uniformity)
@diagnostic(off, subgroup_uniformity) // expect: useless_diagnostic_filter
fn edge(x: f32) -> f32 {
    @if(SMOOTH) return fwidth(x);
    return 1;
}
