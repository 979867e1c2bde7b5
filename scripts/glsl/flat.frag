#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D tex;
layout(location = 1) flat in int material;
layout(location = 2) in Block { flat int layer; float fade; } block;

void main() {
    color = vec4(0);
    if (material == 1) {
        color += texture(tex, uv);
    }
    if (block.layer == 1) {
        color += texture(tex, uv * 2); // peer: the member is flat
    }
    if (block.fade > 0.5) {
        color += texture(tex, uv * 3); // expect: derivative_uniformity
    }
    if (gl_FrontFacing) {
        color += texture(tex, uv * 4); // peer: a quad lies in one primitive
    }
}
