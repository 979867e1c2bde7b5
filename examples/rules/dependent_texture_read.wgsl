struct Hit { colour: vec4f, uv: vec2f }

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var filtering: sampler;
var<private> shift: vec2f;

fn half(v: vec2f) -> vec2f { return v * 0.5; }
fn remember(uv: vec2f) { shift = textureSample(image, filtering, uv).xy; }

fn through_a_call(uv: vec2f) -> vec4f {
    let offset = textureSample(image, filtering, uv).xy;
    return textureSample(image, filtering, uv + half(offset)); // expect: dependent_texture_read
}

fn through_memory(uv: vec2f) -> vec4f {
    remember(uv);
    return textureSample(image, filtering, shift); // expect: dependent_texture_read
}

fn other_call(uv: vec2f) -> vec4f {
    return textureSample(image, filtering, half(uv));
}

fn look_up(hit: Hit) -> vec4f { return hit.colour * textureSample(image, filtering, hit.uv); }

fn other_member(uv: vec2f) -> vec4f {
    return look_up(Hit(textureSample(image, filtering, uv), uv));
}

fn replaced(uv: vec2f) -> vec4f {
    remember(uv);
    shift = uv;
    return textureSample(image, filtering, shift);
}

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    return through_a_call(uv) + through_memory(uv) + other_call(uv) + other_member(uv) + replaced(uv);
}
