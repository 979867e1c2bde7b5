struct Options { fog: bool }
struct Scene { options: Options }

@group(0) @binding(0) var<uniform> scene: Scene; // expect: invalid_address_space
@group(0) @binding(1) var<storage> count: atomic<u32>; // expect: invalid_address_space
var seed = 1u; // expect: invalid_address_space
var<private> options: Options;
