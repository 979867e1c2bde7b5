#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D tex;

void clip(float alpha) {
    if (alpha < 0.5) {
        discard;
    }
}

void main() {
    color = texture(tex, uv);
    clip(color.a);
    color += texture(tex, uv * 2); // expect: derivative_uniformity
}
