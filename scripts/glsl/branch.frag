#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D tex;
layout(binding = 1) uniform Params { int count; float cutoff; } params;

void main() {
    color = vec4(0);
    if (params.count > 0) {
        color += texture(tex, uv);
    }
    if (uv.x > 0.5) {
        color += texture(tex, uv * 2); // expect: derivative_uniformity
        color += textureLod(tex, uv, 1);
    } else {
        color.x = dFdx(uv.y); // expect: derivative_uniformity
    }
    color.y += fwidth(uv.x);
}
