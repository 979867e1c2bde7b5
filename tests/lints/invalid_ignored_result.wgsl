var<workgroup> count: atomic<u32>;

@must_use
fn halved(x: f32) -> f32 { return x / 2; }

fn shade(normal: vec3f) {
    normalize(normal); // expect: invalid_ignored_result
    halved(normal.x); // expect: invalid_ignored_result
    atomicAdd(&count, 1);
}
