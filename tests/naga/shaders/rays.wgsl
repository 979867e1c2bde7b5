// Special types, and statements that work on a local variable.

enable wgpu_ray_query;

@group(0) @binding(0) var scene: acceleration_structure;
@group(0) @binding(1) var<storage, read_write> distance: f32;

@compute @workgroup_size(1)
fn main() {
    var query: ray_query;
    rayQueryInitialize(&query, scene, RayDesc(0u, 255u, 0.1, 100.0, vec3(0.0), vec3(0.0, 0.0, 1.0)));
    while rayQueryProceed(&query) {
        rayQueryGenerateIntersection(&query, rayQueryGetCandidateIntersection(&query).t);
    }
    distance = rayQueryGetCommittedIntersection(&query).t;
}
