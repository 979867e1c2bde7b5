enable f16;

@group(0) @binding(0) var<storage> weights: array<vec4h>;

fn total() -> f16 {
    var sum = 0h;
    for (var i = 0u; i < arrayLength(&weights); i++) {
        var part = 0h;
        for (var lane = 0; lane < 4; lane++) {
            part += weights[i][lane];
        }
        sum += part; // expect: f16_accumulation
    }
    return sum;
}

fn in_short_steps() -> f16 {
    var sum = 0h;
    for (var i = 0u; i < arrayLength(&weights); i++) {
        for (var lane = 0; lane < 2; lane++) { sum += weights[i][lane]; } // expect: f16_accumulation
        for (var lane = 2; lane < 4; lane++) { sum += weights[i][lane]; } // expect: f16_accumulation
    }
    return sum;
}
