@group(0) @binding(0) var images: binding_array<texture_2d<f32>, 8>; // expect: non_standard
@group(0) @binding(1) var samplers: binding_array<sampler, 8>;

fn total(x: u32) -> u32 {
    let sum = subgroupAdd(x); // expect: non_standard
    return subgroupMax(sum);
}
