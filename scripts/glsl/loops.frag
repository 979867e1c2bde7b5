#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D tex;
layout(binding = 1) uniform Params { int count; float cutoff; } params;

void main() {
    color = vec4(0);
    for (int i = 0; i < params.count; i++) {
        color += texture(tex, uv + float(i));
    }
    int steps = 0;
    for (; steps < params.count; steps++) {
        color += texture(tex, uv - float(steps)); // expect: derivative_uniformity
        if (color.a > params.cutoff) {
            break;
        }
    }
    color += texture(tex, uv * 2);
    if (steps > 3) {
        color += texture(tex, uv * 3); // expect: derivative_uniformity
    }
}
