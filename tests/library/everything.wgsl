// Something of each kind that a relation can state.
enable f16;

struct Item { weight: f32, tags: vec2u }
struct Items { count: atomic<u32>, all: array<Item> }

const LIMIT = 4;
@group(0) @binding(0) var<storage, read_write> items: Items;
@group(0) @binding(1) var target_image: texture_storage_2d<r32float, write>;
var<workgroup> tile: array<f32, 64>;
var<private> level = 1.5;
var<private> lane_copy: u32;

fn raise(p: ptr<function, f32>, by: f32) { *p += by; }
fn peek(p: ptr<function, f32>) -> f32 { return *p; }

fn choose(k: u32, x: f32) -> f32 {
    var result: f32;
    switch k {
        case 0: { result = -x; }
        default: {}
    }
    {
        let x = vec2f(x, 2).yx;
        result += x.x;
    }
    return result;
}

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32, @builtin(local_invocation_id) id: vec3u) {
    lane_copy = lane;
    var sum = level;
    var found = false;
    for (var i = 0; i < LIMIT; i++) {
        for (var j = 0u; j < 2; j++) {
            if (lane < 8 && sum > 0) || found { continue; }
            raise(&sum, tile[lane + j] * f32(i));
            found = true;
        }
    }
    workgroupBarrier();
    items.all[id.x].weight = sqrt(peek(&sum)) + choose(lane_copy, f32(f16(level)));
    atomicAdd(&items.count, 1);
    textureStore(target_image, id.xy, vec4f(sum));
}

@fragment
fn paint(@location(0) colour: vec4f) -> @location(0) vec4f { return colour; }
