struct Ray { origin: vec3f, reach: f32 }

fn replaced(x: f32) -> f32 {
    var level = x * 2; // expect: dead_store
    level = x * 3;
    return level;
}

fn dropped(x: f32) -> f32 {
    var level = x;
    let result = level + 1;
    level = result * 2; // expect: dead_store
    return result;
}

fn one_member(x: f32) -> f32 {
    var ray: Ray;
    ray.origin = vec3f(x); // expect: dead_store
    ray.reach = x;
    return ray.reach;
}

fn on_one_path(x: f32) -> f32 {
    var level = x;
    if x > 1 { level = 1; }
    return level;
}

fn next_round(x: f32) -> f32 {
    var sum = x;
    var last = x;
    for (var i = 0; i < 4; i++) {
        sum += last;
        last = f32(i);
    }
    return sum;
}

fn peek(p: ptr<function, f32>) -> f32 { return *p; }

fn by_pointer(x: f32) -> f32 {
    var level = x;
    return peek(&level);
}

fn other_element(x: f32, i: u32) -> f32 {
    var taps: array<f32, 4>;
    taps[i] = x;
    taps[0] = 1;
    return taps[1];
}

@fragment
fn main(@location(0) x: f32) -> @location(0) vec4f {
    return vec4f(replaced(x) + dropped(x) + one_member(x), on_one_path(x) + next_round(x), by_pointer(x), other_element(x, 1));
}
