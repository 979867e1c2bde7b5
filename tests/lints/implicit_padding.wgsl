struct Lamp {
    power: f32,
    color: vec3f, // expect: implicit_padding
}

struct Particle {
    position: vec3f,
    velocity: vec3f, // expect: implicit_padding, implicit_padding
}

struct Packed { color: vec3f, power: f32 }
struct SpelledOut { @size(16) power: f32, color: vec3f, @align(16) range: f32 }
struct Scene { lamp: Lamp, packed: Packed, spelled_out: SpelledOut, time: f32 }
struct NotShared { power: f32, color: vec3f }

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var<storage> particles: array<Particle>;
var<workgroup> scratch: NotShared;
