enable primitive_index;
requires linear_indexes; // expect: invalid_extension

alias Half = vec2h; // expect: invalid_extension
const one = 1h;

@fragment
fn paint(@builtin(primitive_index) triangle: u32) {}
