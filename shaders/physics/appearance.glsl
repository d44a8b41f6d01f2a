// A particle's colour, for drawing and for export alike. Unlike its neighbours, C++ reads this file with GLM's types.

// `life` runs from 0 at birth to 1 at death. The fourth component of each colour is its randomness.
vec3 particle_color(uint style, float life, vec4 color, vec4 dead_color) {
    vec3 tint = vec3(uvec3(style, style >> 8u, style >> 16u) & 255u) * (2.0f / 255.0f) - 1.0f;
    vec3 young = clamp(vec3(color) + tint * color.w, 0.0f, 1.0f);
    return mix(young, clamp(vec3(dead_color) + tint * dead_color.w, 0.0f, 1.0f), life);
}
