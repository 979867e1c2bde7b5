@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(0) var smoothly: sampler; // expect: invalid_binding
@group(0) @binding(0) var<uniform> elsewhere: f32;
@group(1) var<uniform> tint: vec4f; // expect: invalid_binding

fn look_up(image: texture_2d<f32>) -> vec4f {
    return textureSample(image, smoothly, vec2f());
}

@fragment
fn paint() -> @location(0) vec4f {
    return look_up(image);
}
