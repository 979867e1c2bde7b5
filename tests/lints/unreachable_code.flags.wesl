fn early(x: f32) -> f32 {
    @if(!SLOW) return x;
    return sqrt(x);
}

fn in_an_arm(x: f32) -> f32 {
    if x > 0 { return x; } else { @if(!SLOW) { return 0; } }
    return -x;
}

fn within_a_block(x: f32) -> f32 {
    @if(!SLOW) {
        return x;
        return 0; // expect: unreachable_code
    }
    return sqrt(x);
}
