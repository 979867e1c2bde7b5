struct Camera { eye: vec3f, view: mat4x4f } // expect: declared_differently
struct Fog { density: f32, height: f32 } // expect: declared_differently
struct Light { colour: vec3<f32>, reach: f32 }

@group(0) @binding(0) var<uniform> light: Light;
@group(1) @binding(1) var clouds: texture_2d<f32>; // expect: declared_differently
@group(0) @binding(2) var waves: texture_2d<f32>;
