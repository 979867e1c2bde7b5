#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D tex;

void main() {
    if (uv.x < 0.5) {
        demote;
    }
    color = texture(tex, uv);
    if (!helperInvocationEXT()) {
        color += texture(tex, uv * 2); // expect: derivative_uniformity
    }
}
