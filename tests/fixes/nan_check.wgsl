enable f16;

fn f(x: f32, v: vec3f, h: f16, w: vec2h, p: ptr<function, f32>) {
    _ = x != x; // expect: nan_check
    _ = x > 0 && x == x; // expect: nan_check
    _ = any(v != v); // expect: nan_check
    _ = !(h == h); // expect: nan_check
    _ = w != w; // expect: nan_check
    _ = *p != *p; // expect: nan_check
}
