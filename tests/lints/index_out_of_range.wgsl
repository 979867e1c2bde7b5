const COUNT = 4u;

@group(0) @binding(0) var<uniform> limit: u32;
var<workgroup> bins: array<u32, 16>;
var<workgroup> cells: array<u32, 64>;
var<workgroup> tile: array<array<u32, 8>, 8>;

struct Inputs { @builtin(local_invocation_id) local: vec3u }

fn clear(slot: u32) {
    bins[slot] = 0; // expect: index_out_of_range
}

fn clear_if_present(slot: u32) {
    if slot < 16 { bins[slot] = 0; }
}

@compute @workgroup_size(64)
fn by_lane(@builtin(local_invocation_index) lane: u32) {
    bins[lane] = bins[lane] + 1; // expect: index_out_of_range
    let right = lane + 1;
    cells[right] = 0; // expect: index_out_of_range
    if limit > 0 {
        cells[i32(bitcast<u32>(lane)) - 1] = 0; // expect: index_out_of_range
    }
    clear(lane * 2);
}

@compute @workgroup_size(8, 16)
fn by_axis(in: Inputs) {
    let id = vec2i(in.local.xy);
    tile[id.y][id.x] = 0; // expect: index_out_of_range
}

@compute @workgroup_size(64)
fn guarded(@builtin(local_invocation_index) lane: u32) {
    cells[63 - lane] = bins[lane / 4] + bins[lane % 16] + bins[min(lane, 15)];
    _ = select(0, bins[lane], lane < 16);
    _ = lane < 16 && bins[lane] > 0;
    clear_if_present(lane);
    if COUNT > 8 { bins[lane] = 0; }
    let bin = &bins[lane];
    let spare = lane >= 16;
    if spare { return; }
    *bin = bins[lane];
}

@compute @workgroup_size(8, 8)
fn sums(@builtin(local_invocation_id) id: vec3u) {
    cells[id.y * 8 + id.x] = 0;
    cells[id.y * 9 + id.x] = 0; // expect: index_out_of_range
    cells[(id.x + 56) - id.x] = 0;
    bins[(id.xy + 9).y] = 0; // expect: index_out_of_range
    for (var tap = 0u; tap < 9; tap++) { bins[id.x + tap] = 0; }
    for (var tap = 0u; tap < 10; tap++) { bins[id.x + tap] = 0; } // expect: index_out_of_range
    for (var tap = 0u; tap < 10; tap++) { if id.x + tap < 16 { bins[id.x + tap] = 0; } }
}

@compute @workgroup_size(64)
fn halving(@builtin(local_invocation_index) lane: u32) {
    for (var stride = 32u; stride > 0; stride >>= 1) {
        if lane < stride { cells[lane] += cells[lane + stride]; }
    }
    for (var stride = 64u; stride > 0; stride /= 2) {
        if lane < stride { cells[lane] += cells[lane + stride]; } // expect: index_out_of_range
    }
    for (var stride = 1u; stride < 64; stride *= 2) {
        if lane >= stride { cells[lane] += cells[lane - stride]; }
    }
    for (var stride = 1u; stride < 64; stride <<= 1) {
        if lane > 0 { cells[lane] += cells[lane - stride]; } // expect: index_out_of_range
    }
}

@compute @workgroup_size(64)
fn off_by_one(@builtin(local_invocation_index) lane: u32) {
    if lane <= 16 { bins[lane] = 0; } // expect: index_out_of_range
    if lane < limit { bins[lane] = 0; }
    if lane >= 16 || limit == 0 { return; }
    bins[lane] = 0;
}

@compute @workgroup_size(64)
fn strided(@builtin(local_invocation_index) lane: u32) {
    for (var i = lane; i < 16; i += 64) { bins[i] = 0; }
    for (var i = lane; i < 100; i += 64) { cells[i] = 0; } // expect: index_out_of_range
}

@compute @workgroup_size(64)
fn leaves_in_a_loop(@builtin(local_invocation_index) lane: u32) {
    for (var i = 0; i < 4; i++) { if lane >= 16 { return; } }
    bins[lane] = 0;
}

fn counters(weights: array<f32, COUNT>, color: vec3f) -> f32 {
    var sum = 0.0;
    for (var i = 0u; i <= COUNT; i++) { sum += weights[i]; } // expect: index_out_of_range
    for (var i = 4; i > 0; i -= 1) { sum += weights[i]; } // expect: index_out_of_range
    for (var i = 0; i != 4; i = i + 1) { sum += color[i]; } // expect: index_out_of_range
    var j = 0;
    while j < 4 {
        j++;
        sum += weights[j]; // expect: index_out_of_range
    }
    j = 0;
    loop {
        if j >= 4 { break; }
        sum += weights[j + 1]; // expect: index_out_of_range
        continuing { j++; }
    }
    var k: i32;
    loop {
        sum += weights[k]; // expect: index_out_of_range
        continuing {
            k++;
            break if k > 4;
        }
    }
    return sum;
}

fn counters_in_range(weights: array<f32, COUNT>) -> f32 {
    var sum = 0.0;
    for (var i = 0u; i < COUNT; i++) { sum += weights[i]; }
    for (var i = 0; i < 5; i += 3) { sum += weights[i]; }
    for (var i = 4; i > 0; i--) { sum += weights[i - 1]; }
    for (var i = 0u; i < limit; i++) { sum += weights[i]; }
    for (var i = 0; i < 8; i++) { if i < 4 { sum += weights[i]; } }
    for (var i = 0; i < 8; i++) { if i == 4 { break; } sum += weights[i]; }
    for (var i = 0u; i < 8; i++) { sum += weights[i]; if i >= limit { break; } }
    for (var i = 0; i < 8; i++) { sum += weights[i]; if sum > 1 { break; } }
    for (var i = 0; i < 8; i++) { sum += weights[i]; i += 7; }
    var j = 0;
    while j < 4 { j++; }
    sum += weights[j - 1];
    var k = 0;
    loop {
        sum += weights[k];
        continuing {
            k++;
            break if k >= 4;
        }
    }
    return sum;
}

fn parts_of_a_local() -> mat3x2f {
    var m: mat3x2f;
    for (var j = 0; j < 3; j++) {
        m[j][j] = 1.0; // expect: index_out_of_range
    }
    return m;
}
