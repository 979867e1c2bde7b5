import noise::white::hash;

@group(0) @binding(0) var<storage, read_write> out: array<f32>;

@compute @workgroup_size(constants::LANES, 4)
fn main(@builtin(local_invocation_index) lane: u32) {
    var x = hash(1.0);
    @if(SLOW) { x = pow(x, 2.0); }
    @if(WIDE) { x = clamp(x, 0.0, 1.0); }
    if lane < 3u {
        workgroupBarrier();
    }
    out[lane] = x;
}
