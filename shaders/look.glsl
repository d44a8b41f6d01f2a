// How one particle looks, for every way of drawing it.
#include "block.glsl"
#include "camera.glsl"
#include "physics/appearance.glsl"

layout(std140) uniform Appearances { vec4 appearances[3 * 129]; };  // an AppearanceTable
uniform uint generators;
uniform vec2 now;
uniform float drawn_size;
uniform float brightness;
uniform float streak;  // in seconds
uniform vec3 integrator_color;
uniform vec3 color_map[COLOR_STOPS];
uniform vec2 scale;  // the values at the ends of the colour map

struct Look {
    vec3 x;
    float radius;
    vec3 color;
    float opacity;
    bool alive;
};

vec3 mapped(float value) {
    float place = clamp((value - scale.x) / (scale.y - scale.x), 0.0, 0.9999) * float(COLOR_STOPS - 1);
    return mix(color_map[int(place)], color_map[int(place) + 1], fract(place));
}

vec4 appearance(uint style, int member) {
#if GENERATORS > 1
    return appearances[3 * int(min(generator_of(style), generators)) + member];
#else
    // A software renderer is much quicker with constant indices.
    return generator_of(style) == 0u ? appearances[member] : appearances[3 * GENERATORS + member];
#endif
}

Look look_of(int slot) {
    uint style = word(STYLE, slot);
    Look look;
    float age = age_at(now, slot);
#ifdef AGES
    float lifespan = value_at(LIFESPAN, slot);
    float life = clamp(age / lifespan, 0.0, 1.0);
    look.alive = lifespan != FREE;
#else
    const float life = 0.0;
    look.alive = true;
#endif
    vec4 fading = appearance(style, 2);
    look.x = vector_at(POSITION, slot);
    look.radius = abs(value_at(SIZE, slot)) * drawn_size * mix(1.0, fading.w, life);
    look.opacity = mix(fading.x, fading.y, life) * (life > 0.0 && life < fading.z ? life / fading.z : 1.0);
#if defined(BY_integrator)
    look.color = integrator_color;
#elif defined(BY_speed)
    look.color = mapped(length(vector_at(VELOCITY, slot)));
#elif defined(BY_age)
    look.color = mapped(age);
#elif defined(BY_density) && defined(DENSITY)
    look.color = mapped(value_at(DENSITY, slot));
#elif defined(BY_pressure) && defined(PRESSURE)
    look.color = mapped(value_at(PRESSURE, slot));
#elif defined(BY_neighbours) && defined(NEIGHBOURS)
    look.color = mapped(value_at(NEIGHBOURS, slot));
#else
    look.color = particle_color(style, life, appearance(style, 0), appearance(style, 1));
#endif
    return look;
}

// Where its streak or motion blur starts.
vec3 tail_of(int slot, vec3 x) {
#if defined(FROM_PREVIOUS)
    return vector_at(PREVIOUS, slot);
#elif defined(STREAKS)
    return x - vector_at(VELOCITY, slot) * clamp(age_at(now, slot), 0.0, streak);
#else
    return x;
#endif
}

// A soft particle's light falls as (1 - d^2)^2 to its rim, and so adds up to this for each unit at its centre.
float soft_flux(float radius) { return 1.04719755 * radius * radius; }

// What multiplies that for a streak this many radii long. Spreading the same light along it would be true to a camera,
// and leave fast particles invisible.
float streak_gain(float radii) { return sqrt(1.0 + radii); }

// In pixels. A smaller disc could fall between the samples, so it is drawn at this size and dimmer, or is splatted.
const float smallest_disc = 1.5;
