#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D tex;
layout(binding = 1) readonly buffer Lights { int count; } lights;
layout(binding = 2) buffer Hits { int count; } hits;
layout(binding = 3, r32f) uniform image2D marks;
layout(push_constant) uniform Push { int count; } push;
layout(constant_id = 3) const int QUALITY = 2;

void main() {
    color = vec4(0);
    if (lights.count + push.count > QUALITY) {
        color += texture(tex, uv); // peer: the buffer is read-only
    }
    if (hits.count > 0) {
        color += texture(tex, uv * 2); // expect: derivative_uniformity
    }
    if (imageLoad(marks, ivec2(0)).x > 0) {
        color += texture(tex, uv * 3); // expect: derivative_uniformity
    }
}
