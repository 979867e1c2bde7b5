enable f16;

fn far_plane() -> f16 {
    let far = 100000.0;
    return f16(far); // expect: too_large_for_f16
}

fn worked_out() -> vec2h {
    var extent = vec2f(1, 300);
    extent *= -300;
    return vec2h(extent); // expect: too_large_for_f16
}

fn from_an_integer() -> f16 {
    let count = 1u << 20;
    return f16(count); // expect: too_large_for_f16
}

fn fitting(x: f32) -> f16 {
    let most = 65504.0;
    let far = 100000.0;
    return f16(most) + f16(far / 2) + f16(x / far);
}

@fragment
fn main(@location(0) x: f32) -> @location(0) vec4f {
    return vec4f(vec4h(far_plane() + from_an_integer(), worked_out(), fitting(x)));
}
