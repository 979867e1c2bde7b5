#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in ivec4 joints;
layout(binding = 0) uniform Pose { mat4 bones[64]; } pose;
layout(binding = 1) uniform Spare { mat4 view; } spare;

void main() {
    gl_Position = pose.bones[joints.x] * vec4(pow(position, vec3(2)), 1);
}
