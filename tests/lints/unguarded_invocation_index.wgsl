struct Particle { position: vec2f }
struct Inputs { @builtin(global_invocation_id) id: vec3u }

@group(0) @binding(0) var<storage, read_write> results: array<u32>;
@group(0) @binding(1) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(2) var<storage, read_write> fixed: array<u32, 256>;
@group(0) @binding(3) var<uniform> size: vec2u;

@compute @workgroup_size(64)
fn direct(@builtin(global_invocation_id) id: vec3u) {
    results[id.x] = 0; // expect: unguarded_invocation_index
    results[id.x] += 1;
}

fn place(i: u32) {
    let particle = &particles[i]; // expect: unguarded_invocation_index
    particle.position = vec2f();
}

@compute @workgroup_size(8, 8)
fn through_a_call(in: Inputs) {
    if size.x > 0 { place(in.id.y * size.x + in.id.x); }
}

fn clear(i: u32) { results[i] = 0; }

@compute @workgroup_size(8, 8)
fn guarded(@builtin(global_invocation_id) id: vec3u) {
    fixed[id.x] = results[id.x];
    results[min(id.x, size.x - 1)] = 0;
    results[id.x % size.x] = 0;
    if any(id.xy >= size) { return; }
    results[id.y * size.x + id.x] = 0;
    clear(id.x);
}

@compute @workgroup_size(1)
fn dispatched_exactly(@builtin(global_invocation_id) id: vec3u) {
    results[id.x] = 0;
}
