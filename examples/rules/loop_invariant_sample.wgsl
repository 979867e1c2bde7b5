@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var filtering: sampler;
var<private> cursor: vec2f;

fn forgotten_offset(uv: vec2f) -> vec4f {
    var sum = vec4f();
    for (var i = 0; i < 4; i++) {
        let centre = uv * 0.5;
        sum += textureSample(image, filtering, centre); // expect: loop_invariant_sample
    }
    return sum;
}

fn blur(uv: vec2f) -> vec4f {
    var sum = textureSample(image, filtering, uv);
    for (var i = 1; i < 4; i++) {
        sum += textureSample(image, filtering, uv + f32(i) * 0.01);
    }
    return sum;
}

fn by_turns(uv: vec2f) -> vec4f {
    var sum = vec4f();
    for (var i = 0; i < 4; i++) {
        var at = uv;
        if i > 1 { at = uv.yx; }
        sum += textureSample(image, filtering, at);
    }
    return sum;
}

fn advance() { cursor.x += 0.01; }

fn march() -> vec4f {
    var sum = vec4f();
    for (var i = 0; i < 4; i++) {
        sum += textureSampleLevel(image, filtering, cursor, 0);
        advance();
    }
    return sum;
}

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    return forgotten_offset(uv) + blur(uv) + by_turns(uv) + march();
}
