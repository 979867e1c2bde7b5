var<workgroup> cells: array<u32, 128>;

fn take(source: ptr<workgroup, array<u32, 128>>, slot: u32) -> u32 {
    return source[slot]; // expect: workgroup_race
}

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    cells[lane] = lane;
    _ = take(&cells, 63u - lane);
}
