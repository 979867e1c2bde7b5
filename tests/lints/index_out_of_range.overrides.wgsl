override length = 16u;
override width = 64u;

var<workgroup> bins: array<u32, 16>;
var<workgroup> sized_later: array<u32, length>;

@compute @workgroup_size(64)
fn unknown_length(@builtin(local_invocation_index) lane: u32) {
    sized_later[lane] = 0;
}

@compute @workgroup_size(width)
fn unknown_size(@builtin(local_invocation_index) lane: u32) {
    bins[lane] = 0;
}
