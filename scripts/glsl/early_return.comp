#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float values[]; } data;

void sync() {
    barrier(); // expect: barrier_uniformity
}

void main() {
    if (gl_GlobalInvocationID.x >= data.values.length()) {
        return;
    }
    data.values[gl_GlobalInvocationID.x] *= 2;
    sync();
}
