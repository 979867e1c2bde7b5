#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D tex;
layout(binding = 1) uniform Params { int count; float cutoff; } params;

void main() {
    if (params.count == 0) {
        discard;
    }
    color = texture(tex, uv);
    if (color.a < params.cutoff) {
        discard;
    }
    color += texture(tex, uv * 2); // expect: derivative_uniformity
}
