struct Light { power: f32 }

@fragmnt // expect: invalid_input
fn main(@location(0) colour: vec4f) -> @location(0) vec4f {
    var light: Light;
    _ = normalise(colour); // expect: invalid_input
    return color * light.powr; // expect: invalid_input
}
