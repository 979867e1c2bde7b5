struct Light { // expect: unused_type
    power: f32,
};

alias Lights = array<Light, 4>; // expect: unused_type

@group(0) @binding(0)
var<storage> lights: Lights; // expect: unused_binding

override gain = 1.0; // expect: unused_global
const kept = 2.0;
const dropped = 3.0; // expect: unused_global

@must_use
fn power() -> f32 { // expect: unused_function
    return lights[0].power * dropped;
}

@fragment
fn main() -> @location(0) f32 {
    return kept;
}
