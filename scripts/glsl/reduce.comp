#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float values[]; } data;
shared float partial[64];

void main() {
    uint id = gl_LocalInvocationIndex;
    partial[id] = data.values[gl_GlobalInvocationID.x];
    for (uint stride = 32; stride > 0; stride /= 2) {
        barrier();
        if (id < stride) {
            partial[id] += partial[id + stride];
        }
    }
    if (gl_WorkGroupID.x == 0) {
        barrier();
    }
    data.values[id] = partial[0];
}
