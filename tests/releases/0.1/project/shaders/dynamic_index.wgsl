const LAST = 3;

fn pick(v: vec4f, i: u32) -> f32 {
    let first = 0;
    let a = v[i]; // expect: dynamic_index
    let b = v[first]; // expect: dynamic_index (a `let` is not a constant expression)
    return a + b + v[0] + v[LAST - 1] + v.y;
}
