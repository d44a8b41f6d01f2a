// Turns the splatter's sums into light. Its buffers are std430, so this needs OpenGL 4.3.
#include "screen.glsl"
#ifdef FRAGMENT
#include "splat_buffers.glsl"

uniform int width;
out vec4 result;

void main() {
    int at = 3 * (int(gl_FragCoord.y) * width + int(gl_FragCoord.x));
    vec3 total = vec3(sums[at], sums[at + 1], sums[at + 2]);
    if (any_carried != 0u) total += 4294967296.0 * vec3(carries[at], carries[at + 1], carries[at + 2]);
    result = vec4(total / SPLAT_UNITS, 0.0);
}
#endif
