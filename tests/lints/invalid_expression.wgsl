alias Colour = vec3f;

fn nothing() {}

fn operators(tint: Colour, uv: vec2f, count: u32, scale: f32) {
    _ = scale / count; // expect: invalid_expression
    _ = count * 0.5; // expect: invalid_expression
    _ = uv + tint; // expect: invalid_expression
    _ = -count; // expect: invalid_expression
    _ = !count; // expect: invalid_expression
    _ = tint * 2 + scale;
    _ = (scale / count).x + 1u; // expect: invalid_expression
}

fn parts(tint: Colour, scale: f32) {
    var v = tint;
    _ = tint[scale]; // expect: invalid_expression
    _ = scale[0]; // expect: invalid_expression
    _ = tint.xg; // expect: invalid_expression
    _ = &v.x; // expect: invalid_expression
    _ = &scale; // expect: invalid_expression
    _ = *v; // expect: invalid_expression
    _ = nothing(); // expect: invalid_expression
    _ = (&v).x + (*&v)[1];
}
