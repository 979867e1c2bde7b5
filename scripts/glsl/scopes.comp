#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float values[]; } data;
shared uint ticket;

void main() {
    if (gl_SubgroupID == 0) {
        subgroupBarrier();
        barrier(); // expect: barrier_uniformity
    }
    if (gl_SubgroupInvocationID == 0) {
        memoryBarrierShared();
        subgroupBarrier(); // expect: barrier_uniformity
    }
    if (atomicAdd(ticket, 1) == 0) {
        data.values[0] = 1;
        barrier(); // expect: barrier_uniformity
    }
}
