// Control flow, pointers, atomics, overrides, and items that nothing uses.

diagnostic(warning, derivative_uniformity);

struct Counts { total: atomic<u32>, bins: array<u32> }
struct Spare { corner: vec3<i32>, weights: array<f32, 3> }

const LIMIT = 16u;
const SCALE = vec2(0.5f, 2.0f);
override width = 8u;
override spare_width = width * 3u;

@group(0) @binding(0) var<storage, read_write> counts: Counts;
@group(0) @binding(1) var<uniform> rounds: u32;
@group(0) @binding(2) var<storage> spare: Spare;
var<workgroup> tile: array<u32, width * 2u>;
var<workgroup> spare_tile: array<u32, spare_width>;
var<workgroup> flag: u32;
var<private> cursor = 3u;

fn idle(x: f32) -> f32 { return modf(x).fract + spare.weights[1]; }

fn bump(p: ptr<function, u32>) -> u32 {
    *p += 1u;
    cursor = cursor ^ *p;
    return *p;
}

fn fold(seed: u32) -> u32 {
    var sum = seed;
    loop {
        let step = sum % 7u;
        if step == 3u { sum += 2u; continue; }
        switch step {
            case 0u, 1u: { sum = bump(&sum); }
            case 2u: { break; }
            default: { sum *= 3u; }
        }
        continuing { sum += step; break if sum > LIMIT; }
    }
    return select(sum, min(sum, 9u), sum > 4u && seed != 0u);
}

@compute @workgroup_size(width)
fn main(@builtin(local_invocation_index) lane: u32) {
    tile[lane] = fold(lane) + u32(SCALE.y);
    for (var i = 0u; i < rounds; i++) { workgroupBarrier(); }
    if workgroupUniformLoad(&flag) == 0u { storageBarrier(); }
    let old = atomicCompareExchangeWeak(&counts.total, 0u, tile[0]).old_value;
    counts.bins[old % arrayLength(&counts.bins)] = subgroupAdd(lane) + subgroupShuffleXor(cursor, 1u);
    atomicStore(&counts.total, subgroupBallot(lane > 2u).x + atomicLoad(&counts.total));
}
