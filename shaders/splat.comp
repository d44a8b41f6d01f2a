// Adds each tiny particle's light to one pixel, and lists the others for an indirect draw of quads.
#include "look.glsl"
#include "splat_buffers.glsl"

layout(std430, binding = 1) restrict writeonly buffer Large { uint large[]; };
layout(std430, binding = 5) restrict buffer Draw { uint vertex_count; };
uniform sampler2D depth;

void add_light(int at, uint amount) {
    uint before = atomicAdd(sums[at], amount);
    if (before + amount >= before) return;
    atomicAdd(carries[at], 1u);
    any_carried = 1u;
}

void splat(vec4 clip, vec3 light) {
    if (any(greaterThanEqual(abs(clip.xyz), vec3(clip.w)))) return;
    ivec2 pixel = min(ivec2(pixel_of(clip)), ivec2(viewport) - 1);
#ifdef OCCLUDED
    if (0.5 * clip.z / clip.w + 0.5 > texelFetch(depth, pixel, 0).r) return;
#endif
    uvec3 amount = uvec3(min(light, 4e9));
    int at = 3 * (pixel.y * int(viewport.x) + pixel.x);
    add_light(at, amount.r);
    add_light(at + 1, amount.g);
    add_light(at + 2, amount.b);
}

void main() {
    if (gl_GlobalInvocationID.x >= count) return;
    int slot = int(gl_GlobalInvocationID.x);
    Look look = look_of(slot);
    vec4 clip = to_clip * vec4(look.x, 1.0);
    if (!look.alive || clip.w <= near_w) return;
    float radius = look.radius * pixel_scale / clip.w;
    vec4 tail = to_clip * vec4(tail_of(slot, look.x), 1.0);
#ifdef STREAKS
    float pixels = tail.w > near_w ? distance(pixel_of(tail), pixel_of(clip)) : 0.0;
#else
    const float pixels = 0.0;
#endif
    if (radius >= 1.0 || !(pixels < 32.0)) {
        large[atomicAdd(vertex_count, 6u) / 6u] = uint(slot);
        return;
    }
    float pieces = floor(pixels) + 1.0;
    float flux = soft_flux(radius) * streak_gain(pixels / smallest_disc) / pieces;
    // Rounding at random, by the particle's own bits, keeps the light of many that are each less than a unit.
    float dither = float(word(STYLE, slot) * 0x9e3779b9u >> 8u) * (1.0 / 16777216.0);
    vec3 light = light_of(look.color) * (brightness * look.opacity * flux * SPLAT_UNITS) + dither;
    for (float piece = 0.0; piece < pieces; ++piece) splat(mix(clip, tail, piece / pieces), light);
}
