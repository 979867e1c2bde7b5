#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint ROUNDS = 4;
layout(buffer_reference) buffer Link;
layout(buffer_reference, std430) buffer Link { Link next; double weight; uint64_t key; };
layout(push_constant) uniform Push { Link head; } push;
shared float16_t scratch[ROUNDS * 2];

void main() {
    Link link = push.head;
    for (uint i = 0; i < ROUNDS; i++) {
        scratch[i] = float16_t(link.weight * 0.1lf) + 0.3hf;
        barrier();
        link = link.next;
    }
    while (link.key != 0x123456789aul) {
        barrier(); // expect: barrier_uniformity
        link = link.next;
    }
}
