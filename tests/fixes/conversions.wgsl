var<workgroup> hits: atomic<u32>;

fn take(p: ptr<function, f32>) {}

fn f(i: i32, u: u32, x: f32, v: vec4f, n: vec2i, p: ptr<function, f32>) {
    var y = x;
    let a: f32 = i; // expect: invalid_statement
    let b: vec3f = i; // expect: invalid_statement
    let c: vec2f = v + v; // expect: invalid_statement
    let d: vec2i = v; // expect: invalid_statement
    let e: f32 = p; // expect: invalid_statement
    let g: u32 = hits; // expect: invalid_statement
    _ = i * 0.5; // expect: invalid_expression
    _ = v.xy / n; // expect: invalid_expression
    _ = i + u; // expect: invalid_expression
    _ = v[x]; // expect: invalid_expression
    if u & 1 {} // expect: invalid_statement
    take(y); // expect: invalid_call
}
