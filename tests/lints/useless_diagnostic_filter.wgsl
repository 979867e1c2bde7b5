diagnostic(off, subgroup_uniformity);

fn edge(x: f32) -> f32 { return fwidth(x); }

@diagnostic(off, derivative_uniformity) // expect: useless_diagnostic_filter
fn on_the_caller(x: f32) -> f32 { return edge(x); }

@diagnostic(off, subgroup_uniformity) // expect: useless_diagnostic_filter
fn for_another_rule(x: f32) -> f32 { return dpdx(x); }

fn on_the_wrong_statement(x: f32) -> f32 {
    @diagnostic(warning, derivative_uniformity) // expect: useless_diagnostic_filter
    if x > 0 { return 0; }
    return dpdx(x);
}

@diagnostic(off, derivative_uniformity)
fn in_range(x: f32) -> f32 {
    @diagnostic(off, shadelog.nan_check)
    if x > 0 { return dpdx(x); }
    return 0;
}

fn in_the_condition(x: f32) -> f32 {
    @diagnostic(off, derivative_uniformity)
    if dpdx(x) > 0 { return 1; }
    return 0;
}
