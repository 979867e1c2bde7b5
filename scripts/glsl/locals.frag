#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D tex;
layout(binding = 1) uniform Params { int count; float cutoff; } params;

void main() {
    color = vec4(0);
    float x = uv.x;
    x = params.cutoff;
    if (x > 0.5) {
        color += texture(tex, uv);
    }
    if (uv.y > 0.5) {
        x = 1;
        color.w += 1;
    }
    if (x > 0.75) {
        color += texture(tex, uv * 2); // expect: derivative_uniformity
    }
    float weights[4] = float[](0, 1, 2, 3);
    weights[params.count] = uv.x;
    if (weights[1] > 0.5) {
        color += texture(tex, uv * 3); // expect: derivative_uniformity
    }
}
