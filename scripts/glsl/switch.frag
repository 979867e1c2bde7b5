#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D tex;
layout(binding = 1) uniform Params { int count; float cutoff; } params;

void main() {
    color = vec4(0);
    switch (params.count) {
    case 0:
        color += texture(tex, uv);
        if (uv.x > 0.5) {
            break;
        }
    case 1:
        color += texture(tex, uv * 2); // expect: derivative_uniformity
        break;
    default:
        color += texture(tex, uv * 3);
    }
    color += texture(tex, uv * 4);
    if (uv.y > 0.5) {
        return;
    }
    color.xy += textureQueryLod(tex, uv); // expect: derivative_uniformity
}
