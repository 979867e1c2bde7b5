// Counts bytes in workgroup memory, then adds the counts to the total.
@group(0) @binding(0) var<storage> samples: array<u32>;
@group(0) @binding(1) var<storage, read_write> totals: array<atomic<u32>, 256>;
var<workgroup> bins: array<atomic<u32>, 256>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32, @builtin(global_invocation_id) id: vec3u) {
    for (var bin = lane; bin < 256u; bin += 64u) {
        atomicStore(&bins[bin], 0u);
    }
    workgroupBarrier();
    if id.x < arrayLength(&samples) {
        atomicAdd(&bins[samples[id.x] & 255u], 1u);
    }
    workgroupBarrier();
    for (var bin = lane; bin < 256u; bin += 64u) {
        atomicAdd(&totals[bin], atomicLoad(&bins[bin]));
    }
}
