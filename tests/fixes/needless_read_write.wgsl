@group(0) @binding(0) var<storage, read_write> tint: vec4f; // expect: needless_read_write

@fragment
fn main() -> @location(0) vec4f {
    return tint;
}
