var<private> level: f32;

fn forgotten(x: f32, ignored: f32) -> f32 {
    let doubled = x * 2; // expect: unused_variable
    const SCALE = 3; // expect: unused_variable
    var stored = vec2f(); // expect: unused_variable
    stored.x = x;
    var tally = 0; // expect: unused_variable
    tally++;
    var result = x;
    if x > 0 {
        let result = result + 1; // expect: unused_variable
        var level = x; // expect: unused_variable
    }
    return result;
}

fn fill(p: ptr<function, f32>) { *p = 1; }

fn used(x: f32) -> f32 {
    let _meant = x;
    let dropped = x;
    _ = dropped;
    const LENGTH = 2;
    const CASE = 1;
    const ASSERTED = true;
    const_assert ASSERTED;
    var pair: array<f32, LENGTH>;
    var slot = 0;
    pair[slot] = x;
    var filled: f32;
    fill(&filled);
    let pointer = &level;
    *pointer = x;
    switch 1 { case CASE, default: {} }
    return pair[1];
}
