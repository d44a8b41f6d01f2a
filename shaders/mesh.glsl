// Surfaces lit from either side; the back is a little darker and cooler, so that folds read.
VARYING vec3 normal;
VARYING vec4 color;

#ifdef VERTEX
#include "camera.glsl"

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_color;
uniform mat4 to_view;

void main() {
    gl_Position = to_clip * vec4(vertex_position, 1.0);
    normal = mat3(to_view) * vertex_normal;
#ifdef PLAIN
    color = vertex_color;
#else
    color = vec4(light_of(vertex_color.rgb), vertex_color.a);
#endif
}

#else
#include "lighting.glsl"
out vec4 result;

void main() {
    // A zero normal marks a surface that is not lit.
    vec3 shade = color.rgb;
    if (dot(normal, normal) > 0.0) {
        shade = lit(gl_FrontFacing ? shade : shade * vec3(0.75, 0.8, 0.9), normalize(gl_FrontFacing ? normal : -normal), 0.12);
    }
    result = vec4(shade, 1.0) * color.a;
}
#endif
