fn on_one_path(x: f32) -> f32 {
    var level: f32;
    if x > 1 { level = x; }
    return level; // expect: read_before_assignment
}

fn first_round(x: f32) -> f32 {
    var sum: f32;
    for (var i = 0; i < 4; i++) {
        let next = sum + x; // expect: read_before_assignment
        sum = next;
    }
    return x;
}

fn other_component(x: f32) -> f32 {
    var uv: vec2f;
    uv.x = x;
    return uv.y; // expect: read_before_assignment
}

fn on_both_paths(x: f32) -> f32 {
    var level: f32;
    if x > 1 { level = x; } else { level = 1; }
    return level;
}

fn by_components(x: f32) -> f32 {
    var uv: vec2f;
    uv.x = x;
    uv.y = 1;
    return length(uv);
}

fn fill(p: ptr<function, f32>) { *p = 1; }

fn by_pointer() -> f32 {
    var level: f32;
    fill(&level);
    return level;
}

@fragment
fn main(@location(0) x: f32) -> @location(0) vec4f {
    return vec4f(on_one_path(x) + first_round(x), other_component(x), on_both_paths(x) + by_components(x), by_pointer());
}
