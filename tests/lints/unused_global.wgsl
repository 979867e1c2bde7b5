// Used through an attribute, a type, and another constant.
const WIDTH = 8u;
const ROWS = 2;
const LENGTH = ROWS * 4;
var<workgroup> tile: array<u32, LENGTH>;

const SPARE = 1; // expect: unused_global
var<private> counter: u32; // expect: unused_global

// An unused array does not keep its length alive.
const SPARE_LENGTH = 4u; // expect: unused_global
var<workgroup> spare_tile: array<u32, SPARE_LENGTH>; // expect: unused_global

const _MEANT = 1;

// A resource has a lint of its own.
@group(0) @binding(0) var<uniform> tint: vec4f; // expect: unused_binding

@compute @workgroup_size(WIDTH)
fn main(@builtin(local_invocation_index) lane: u32) {
    tile[lane] = lane;
}
