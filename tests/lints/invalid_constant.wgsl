const TILE = 8u;
const ALL: u32 = -1; // expect: invalid_constant
const ROOT = sqrt(1.0 - 2.0); // expect: invalid_constant
const HUGE = 1e38f * 10; // expect: invalid_constant
const TWICE = HUGE * 2;
const_assert TILE * TILE == 32; // expect: invalid_constant
const_assert u32(ceil(10000.0 / 2.0)) == 5000;

override size = 4;
const AREA = size * size; // expect: invalid_constant

fn constants(n: u32, v: vec3f) {
    _ = n / (TILE - 8); // expect: invalid_constant
    _ = n << 32; // expect: invalid_constant
    _ = v[3]; // expect: invalid_constant
    _ = clamp(v.x, 1, 0); // expect: invalid_constant
    _ = array<f32, n>(); // expect: invalid_constant
    _ = false && n / 0 == 1;
}
