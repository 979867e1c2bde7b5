override depth = 1;

@compute @workgroup_size(320) // expect: exceeds_default_limit
fn too_wide() {}

@compute @workgroup_size(1, 1, 65) // expect: exceeds_default_limit
fn too_deep() {}

@compute @workgroup_size(16, 17, depth) // expect: exceeds_default_limit
fn too_many() {}

var<workgroup> tile: array<f32, 4092>;
var<workgroup> first: u32;
var<workgroup> second: u32;

@compute @workgroup_size(2, 2, 64)
fn at_the_limits() { tile[0] = f32(first); }

// 16,376 bytes, but each variable is rounded up.
@compute @workgroup_size(1)
fn too_much_memory() { tile[0] = f32(first + second); } // expect: exceeds_default_limit

@group(0) @binding(0) var<storage> b0: u32;
@group(0) @binding(1) var<storage> b1: u32;
@group(0) @binding(2) var<storage> b2: u32;
@group(0) @binding(3) var<storage> b3: u32;
@group(0) @binding(4) var<storage> b4: u32;
@group(0) @binding(5) var<storage> b5: u32;
@group(0) @binding(6) var<storage> b6: u32;
@group(0) @binding(7) var<storage> b7: u32;
@group(0) @binding(8) var<storage> b8: u32;
@group(3) @binding(0) var t0: texture_storage_2d<r32uint, write>;
@group(3) @binding(1) var t1: texture_storage_2d<r32uint, write>;
@group(3) @binding(2) var t2: texture_storage_2d<r32uint, write>;
@group(3) @binding(3) var t3: texture_storage_2d<r32uint, write>;
@group(3) @binding(4) var t4: texture_storage_2d<r32uint, write>;

fn eight_buffers() -> u32 { return b0 + b1 + b2 + b3 + b4 + b5 + b6 + b7; }
fn four_textures() { _ = t0; _ = t1; _ = t2; _ = t3; }

@fragment
fn enough() { _ = eight_buffers(); four_textures(); }

@fragment
fn too_many_buffers() { _ = eight_buffers() + b8; } // expect: exceeds_default_limit

@fragment
fn too_many_textures() { four_textures(); _ = t4; } // expect: exceeds_default_limit

@group(4) @binding(0) var<uniform> fifth_group: u32; // expect: exceeds_default_limit
@group(4) @binding(1) var<uniform> same_group: u32;
@group(5) @binding(0) var<uniform> _never_used: u32;

@fragment
fn too_many_groups() { _ = fifth_group + same_group; }
