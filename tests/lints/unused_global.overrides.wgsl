// Used through an attribute.
override width = 8u;

// An unused array does not keep its length alive.
override spare_length = 4u; // expect: unused_global
var<workgroup> spare_tile: array<u32, spare_length>; // expect: unused_global

@compute @workgroup_size(width)
fn main() {}
