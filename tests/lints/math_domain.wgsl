fn unclamped(x: f32, n: vec3f, l: vec3f) {
    let offset = x - 0.5;
    _ = pow(offset, 2.0); // expect: math_domain
    _ = sqrt(1 - x * x); // expect: math_domain
    _ = log(-x); // expect: math_domain
    _ = inverseSqrt(dot(n, l)); // expect: math_domain
}

fn safe(x: f32, n: vec3f, l: vec3f) {
    _ = pow(2.0, x - 1);
    _ = sqrt(2.0 - 1.0);
    _ = sqrt(max(1 - x, 0));
    _ = pow(abs(x - 0.5), 3);
    _ = inverseSqrt(dot(n.xy - l.xy, n.xy - l.xy));
    let facing = saturate(dot(n, l));
    _ = pow(1 - facing, 5);
    let discriminant = x * x - 4;
    if discriminant < 0 { return; }
    _ = sqrt(discriminant);
}

const INNER = 0.25;

fn glow(d: vec2f) -> vec2f {
    let rising = smoothstep(INNER, INNER * 2, d.x);
    let falling = smoothstep(INNER * 2, INNER, d.x); // expect: math_domain
    return smoothstep(vec2f(0, 1), vec2f(1, 0.5), d) * rising * falling; // expect: math_domain
}
