// The course's look: GL_POINTS, or GL_LINES for motion blur.
flat VARYING vec3 color;

#ifdef VERTEX
#include "look.glsl"

void main() {
#ifdef STREAKS
    int slot = gl_VertexID / 2;
    Look look = look_of(slot);
    if (gl_VertexID % 2 == 0) look.x = tail_of(slot, look.x);
#else
    Look look = look_of(gl_VertexID);
#endif
    color = look.color;
    gl_Position = look.alive ? to_clip * vec4(look.x, 1.0) : offscreen;
}
#else
out vec4 result;
void main() { result = vec4(color, 1.0); }
#endif
