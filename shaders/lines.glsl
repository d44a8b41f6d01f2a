// Segments from src/render/geometry.hpp: antialiased quads, or with PLAIN the course's GL_LINES.
VARYING vec4 color;
noperspective VARYING vec2 place;  // in pixels from the line
flat VARYING float half_width;

#ifdef VERTEX
#include "camera.glsl"

uniform samplerBuffer segments;
uniform float ui_scale;

void main() {
#ifdef PLAIN
    int at = gl_VertexID / 2 * 3;
    gl_Position = to_clip * vec4(texelFetch(segments, at + gl_VertexID % 2).xyz, 1.0);
    color = vec4(texelFetch(segments, at + 2).rgb * texelFetch(segments, at + gl_VertexID % 2).w, 1.0);
#else
    int at = gl_VertexID / 6 * 3;
    vec4 first = texelFetch(segments, at);
    vec4 second = texelFetch(segments, at + 1);
    vec4 style = texelFetch(segments, at + 2);
    vec4 a = to_clip * vec4(first.xyz, 1.0);
    vec4 b = to_clip * vec4(second.xyz, 1.0);
    bool visible = a.w > near_w || b.w > near_w;
    if (a.w < near_w) a = mix(a, b, (near_w - a.w) / (b.w - a.w));
    if (b.w < near_w) b = mix(b, a, (near_w - b.w) / (a.w - b.w));

    vec2 corner = quad_corner(gl_VertexID % 6);
    vec2 span = pixel_of(b) - pixel_of(a);
    vec2 along = dot(span, span) > 1e-12 ? normalize(span) : vec2(1.0, 0.0);
    half_width = 0.5 * style.w * ui_scale;
    // A wide segment of no length is a round dot. Others end square, so that a path shows no beads at its joints.
    place = corner * (half_width + 0.5) * vec2(first.xyz == second.xyz && style.w > 3.0 ? 1.0 : 0.0, 1.0);
    vec4 clip = moved_by_pixels(corner.x < 0.0 ? a : b, along * place.x + vec2(-along.y, along.x) * place.y);
    gl_Position = visible ? clip : offscreen;
    color = vec4(light_of(style.rgb), 1.0) * (corner.x < 0.0 ? first.w : second.w);
#endif
}

#else
out vec4 result;
void main() {
#ifdef PLAIN
    result = color;
#else
    result = color * clamp(half_width + 0.5 - length(place), 0.0, 1.0);
#endif
}
#endif
