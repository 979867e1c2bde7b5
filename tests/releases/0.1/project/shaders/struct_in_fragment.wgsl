struct Light { color: vec4f }
@group(0) @binding(0) var<uniform> light: Light;

fn copied() -> vec4f {
    let copy = light; // expect: struct_in_fragment
    return copy.color; // expect: struct_in_fragment
}

fn only_for_vertices() -> vec4f {
    let copy = light;
    return copy.color;
}

@fragment
fn paint() -> @location(0) vec4f {
    return light.color * copied();
}

@vertex
fn place() -> @builtin(position) vec4f {
    return only_for_vertices();
}
