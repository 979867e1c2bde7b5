struct Camera { view: mat4x4f, eye: vec3f } // expect: declared_differently
struct Fog { density: f32 } // expect: declared_differently
struct Light { colour: vec3f, reach: f32 }

@group(0) @binding(0) var<uniform> light: Light;
@group(0) @binding(1) var clouds: texture_2d<f32>; // expect: declared_differently
@group(0) @binding(2) var stars: texture_2d<f32>;
