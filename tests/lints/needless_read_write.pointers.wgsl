@group(0) @binding(0) var<storage, read_write> passed: u32;

fn peek(p: ptr<storage, u32, read_write>) -> u32 { return *p; }

@compute @workgroup_size(1)
fn main() { _ = peek(&passed); }
