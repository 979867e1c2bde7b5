var<private> values: array<vec2f, 4>;

fn next() -> f32 { values[0].x += 1; return values[0].x; }

fn self_comparisons(x: f32, v: vec3f, i: i32) {
    _ = x != x; // expect: nan_check
    _ = !(v.x == (v.x)); // expect: nan_check
    _ = any(v != v); // expect: nan_check
    _ = values[i + 1].y != values[i + 1].y; // expect: nan_check
    _ = length(v) != length(v); // expect: nan_check
    let copy = x;
    _ = copy != x; // expect: nan_check
}

fn other_comparisons(x: f32, v: vec3f, i: i32) {
    _ = i != i;
    _ = v.x != v.y;
    _ = values[0].x != values[1].x;
    _ = x != -x;
    _ = floor(x) == ceil(x);
    _ = next() != next();
    var level = x;
    let before = level;
    level *= 2;
    _ = before != level;
    let first = values[0].x;
    values[0].x = x;
    _ = first != values[0].x;
}
