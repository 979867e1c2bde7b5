@group(0) @binding(0) var<storage> counts: array<u32>;

fn statements(n: u32, uv: vec2f) -> f32 {
    var x: f32 = n; // expect: invalid_statement
    x = uv; // expect: invalid_statement
    x *= uv; // expect: invalid_statement
    x++; // expect: invalid_statement
    counts[0] = n; // expect: invalid_statement
    if n { // expect: invalid_statement
        return; // expect: invalid_statement
    }
    switch n { // expect: invalid_statement
        case 1, 2i {} // expect: invalid_statement
        case 2 - 1 {} // expect: invalid_statement
    }
    switch 1 {
        case 1u, default {}
    }
    return n; // expect: invalid_statement
}
