@fragment
fn main(@location(0) normal: vec3f) -> @location(0) vec4f {
    let rim = pow(1.0 - normal.z, 2.0);
    let glow = pow(rim, 0.4);
    return vec4f(rim, glow, 0.0, 1.0);
}
