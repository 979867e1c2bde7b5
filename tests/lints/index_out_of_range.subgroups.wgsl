enable subgroups;

var<workgroup> bins: array<u32, 16>;
var<workgroup> cells: array<u32, 64>;

@compute @workgroup_size(128)
fn by_subgroup(
    @builtin(local_invocation_index) lane: u32,
    @builtin(subgroup_size) size: u32,
    @builtin(subgroup_invocation_id) member: u32,
) {
    bins[lane / size] = 0; // expect: index_out_of_range
    cells[member] = 0; // expect: index_out_of_range
    cells[lane / size] = 0;
    if member == 0 { bins[lane / size + 1] = 0; } // expect: index_out_of_range
}

@compute @workgroup_size(128)
fn by_tested_subgroup(
    @builtin(local_invocation_index) lane: u32,
    @builtin(subgroup_size) size: u32,
    @builtin(subgroup_invocation_id) member: u32,
) {
    if size >= 8 { bins[lane / size] = 1; }
    if member < 64 { cells[member] = 1; }
}
