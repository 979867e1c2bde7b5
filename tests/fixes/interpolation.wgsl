struct Varyings {
    @location(0) kind: u32, // expect: invalid_interface
    @location(1) @interpolate(linear) layer: vec2i, // expect: invalid_interface
}

@fragment
fn main(in: Varyings, @location(2) seed: u32) {} // expect: invalid_interface
