#version 450
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D tex;

void main() {
    color = vec4(0);
    if (subgroupAny(uv.x > 0.5)) {
        color += texture(tex, uv); // peer: a vote has one result for the subgroup
    }
    if (subgroupInclusiveAdd(1) > 2) {
        color += texture(tex, uv * 2); // expect: derivative_uniformity
    }
    if (uv.y > 0.5) {
        color.x = subgroupMax(uv.x);
    }
}
