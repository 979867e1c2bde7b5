@group(0) @binding(0) var<uniform> tint: vec4f;

fn first(x: f32) -> f32 {
    return x;
    let y = x * 2; // expect: unreachable_code
    if y > 0 {
        return y;
    }
}

fn second() {
    loop { break; _ = tint; } // expect: unreachable_code
}
