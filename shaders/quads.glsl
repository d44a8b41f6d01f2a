// A quad for each particle: soft and perhaps streaked, a lit sphere, or a sprite. The result is premultiplied.
flat VARYING vec4 color;
flat VARYING vec4 detail;
VARYING vec2 place;  // in radii from the centre

#ifdef VERTEX
#include "look.glsl"
#define bits uint
#include "physics/scramble.glsl"

uniform usamplerBuffer order;
uniform int order_stride;  // words from one slot in `order` to the next; 0 to draw the slots as they come
uniform vec3 toward_camera;
uniform vec2 sprite_grid;
uniform float spin;
uniform float sway;

void main() {
    int slot = gl_VertexID / 6;
    if (order_stride > 0) slot = int(texelFetch(order, order_stride * slot).r);
    Look look = look_of(slot);
    vec4 clip = to_clip * vec4(look.x, 1.0);
    float true_radius = look.radius * pixel_scale / clip.w;
    float radius = max(true_radius, smallest_disc);
    float opacity = look.opacity * soft_flux(true_radius) / soft_flux(radius);
    vec2 corner = quad_corner(gl_VertexID % 6);
#ifndef STREAKS
    // A small particle costs more for each triangle than for each pixel, so one that covers the quad stands for both.
    if (radius < 4.0) corner = gl_VertexID % 6 < 3 ? 2.0 * corner - quad_corner(0) : vec2(0.0);
#endif
    vec2 offset = corner * radius;
    place = corner;
    detail = vec4(0.0);

#if defined(SHAPE_sphere)
    // A sphere too small to shade still shows.
    opacity = look.opacity * max(true_radius / radius, 0.5);
    vec4 front = to_clip * vec4(look.x + toward_camera * look.radius, 1.0);
    detail = vec4(radius, 0.5 * clip.z / clip.w + 0.5, 0.5 * front.z / max(front.w, near_w) + 0.5, 0.0);
#elif defined(SHAPE_sprite)
    uint dice = scramble(word(ID, slot) + 1u);
    float angle = float(dice >> 24u) + ((dice & 1u) == 0u ? spin : -spin) * (look.x.x + look.x.y + look.x.z);
    offset = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * offset + vec2(sway * radius * sin(2.0 * angle), 0.0);
    detail = vec4(uvec2(dice >> 1u, dice >> 12u) % uvec2(sprite_grid), sprite_grid);
#elif defined(STREAKS)
    vec4 tail = to_clip * vec4(tail_of(slot, look.x), 1.0);
    vec2 back = tail.w > near_w ? pixel_of(tail) - pixel_of(clip) : vec2(0.0);
    float half_length = 0.5 * length(back);
    vec2 along = half_length > 1e-3 ? normalize(back) : vec2(1.0, 0.0);
    detail.x = half_length / radius;
    place.x *= 1.0 + detail.x;
    offset = 0.5 * back + (along * place.x + vec2(-along.y, along.x) * place.y) * radius;
    // The straight part holds 16/15 for each radius of length, to the round ends' pi/3.
    opacity *= streak_gain(2.0 * detail.x) / (1.0 + 2.037 * detail.x);
#endif
    color = vec4(light_of(look.color) * brightness, opacity);
    gl_Position = look.alive && clip.w > near_w ? moved_by_pixels(clip, offset) : offscreen;
}

#else
#include "lighting.glsl"

uniform sampler2D sheet;
uniform float covering;  // 0 adds light, 1 hides what is behind
out vec4 result;

void main() {
#if defined(SHAPE_sphere)
    float d = length(place);
    float alpha = color.a * clamp((1.0 - d) * detail.x, 0.0, 1.0);
    if (alpha < 0.02) discard;
    float height = sqrt(max(1.0 - d * d, 0.0));
    gl_FragDepth = mix(detail.y, detail.z, height);
    result = vec4(lit(color.rgb, vec3(place, height), 0.8), 1.0) * alpha;
#elif defined(SHAPE_sprite)
    vec4 texel = texture(sheet, (detail.xy + 0.5 + vec2(0.5, -0.5) * place) / detail.zw);
    result = max(abs(place.x), abs(place.y)) <= 1.0 ? vec4(texel.rgb * color.rgb, texel.a * covering) * color.a : vec4(0.0);
#else
    vec2 d = vec2(max(abs(place.x) - detail.x, 0.0), place.y);
    float falloff = max(1.0 - dot(d, d), 0.0);
    result = vec4(color.rgb, covering) * (color.a * falloff * falloff);
#endif
}
#endif
