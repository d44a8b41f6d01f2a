// Takes a launch of steps with a particle in registers. integrate(), potential_of() and CORRECTIONS, the calls of the
// Plan's passes, come from src/gpu/shader_source.cpp. The compiler drops the loads that they do not use.
#include "block.glsl"

layout(std430, binding = 1) buffer Counters {
    uint first_to_fail[64];  // in each step
    uint dead_ticks[2];      // the time from each death to the end of the launch, summed: a low and a high word
    uint any_unfinished;
    uint echo;               // shows that the driver ran each dispatch, and with the right bounds
    uint free_counts[];      // of each block
};
uniform int block_index;
// As Arguments in src/gpu/launcher.cpp. Zink writes plain uniforms into a shader's loops, and then keeps their old values.
layout(std140, binding = 1) uniform Arguments {
    vec2 times[65];  // at the start of each step, and at the end
    float step_length;
    int substeps;
    int first_substep;  // a step that is too long for one launch is taken in parts
    int end_substep;
    int steps;
    // The steps that this dispatch takes. A particle that cannot finish them all is left as it was, with the sign bit of
    // its size set, and then taken through them one dispatch at a time.
    int first_step;
    int end_step;
    bool only_unfinished;
    uint first_salt;
    uint held;
    bool energy_is_stale;
    int two;
};

float lifespan = 0.0;
float energy = 0.0;
vec3 previous = vec3(0.0);
bool out_of_passes = false;

// By the bits, because a driver may assume that isnan() is false.
bool is_finite(Particle p) {
    uvec3 x = floatBitsToUint(p.x) & 0x7fffffffu;
    uvec3 v = floatBitsToUint(p.v) & 0x7fffffffu;
    return all(lessThan(max(x, v), uvec3(0x7f800000u)));
}

float energy_of(Particle p) { return potential_of(p) + 0.5 * dot(p.v, p.v); }

// The end of the step before any collider or constraint.
Particle free_flight;
bool met_collider = false;

void keep_energy(inout Particle q) {
    q.v = with_kinetic_energy(q.v, energy - potential_of(q));
    free_flight = q;
}

#ifdef COLLIDERS
void meet_colliders(Particle p, inout Particle q, float h) {
    Flight flight = Flight(p.x, p.v, q.x, q.v, h, p.size);
    bool near = false;
    for (int i = 0; i < COLLIDERS; ++i) near = near || may_touch(flight, collider_at(i * COLLIDER_NUMBERS));
    met_collider = near && !out_of_passes;
    if (!met_collider) return;
    Path path = collide(flight, 0, COLLIDERS);
    q.x = path.x;
    q.v = path.v;
    out_of_passes = path.left > 0.0;
    if (path.dead_for >= 0.0) lifespan = clamp(q.age - path.dead_for, 0.0, lifespan);
}
#endif

void limit_rebounds(inout Particle q) {
    if (!met_collider) return;
    float gain = energy_gain(q.v, potential_of(q), free_flight.v, potential_of(free_flight));
    q.v = with_less_rebound(q.v, free_flight.v, guarded_ratio(gain, rebound_energy(q.v, free_flight.v)));
}

void record_energy(Particle q) {
    if (q.x != free_flight.x || q.v != free_flight.v) energy = energy_of(q);
}

Particle take(Particle p, float h) {
    Particle q = integrate(p, h);
    free_flight = q;
    CORRECTIONS
    return q;
}

Particle load(int slot) {
    Particle p;
    p.x = p.rest = vector_at(POSITION, slot);
    p.v = vector_at(VELOCITY, slot);
#ifdef REST
    p.rest = vector_at(REST, slot);
#endif
    p.mass = value_at(MASS, slot);
    p.size = abs(value_at(SIZE, slot));
    p.id = p.dice = word(ID, slot);
    p.time = times[first_step].x + times[first_step].y;
    p.age = age_at(times[first_step], slot);
    previous = p.x;
#ifdef CONSERVE_ENERGY
    energy = energy_is_stale || (word(ENERGY, slot) & 0x7fffffffu) > 0x7f800000u ? energy_of(p) : value_at(ENERGY, slot);
#endif
    return p;
}

// Returns the first step after which it is not finite if `careful`, and otherwise `steps`. Each step takes its time
// from the clock, so that no result depends on how steps are grouped into launches.
int run(inout Particle p, vec2 birth, bool careful) {
    for (int step = first_step; step < end_step; ++step) {
        previous = p.x;
        for (int substep = first_substep; substep < end_substep; ++substep) {
            float elapsed = float(substep) * step_length;
            float h = step_length;
            p.age = time_between(birth, times[step]) + elapsed;
            p.time = times[step].x + (times[step].y + elapsed);
            p.dice = scramble(p.id) ^ (first_salt + uint(step * substeps + substep));
#if YOUNG
            float unborn = max(-p.age, 0.0);
            h -= unborn;
            p.age += unborn;
            p.time += unborn;
            if (h <= 1e-5 * step_length) continue;
#endif
            p = take(p, h);
        }
        if (careful && !is_finite(p)) return step;
    }
    return steps;
}

// Mesa's software renderer ends every loop early once an invocation has gone round 65,535 times in all.
bool loops_were_cut() {
    int rounds = 0;
    for (int i = 0; i < two; ++i) rounds += i;
    return rounds != 1;
}

void count_time_dead(float time) {
    uint ticks = uint(clamp(time / (step_length * float(substeps)), 0.0, float(steps)) * TICKS_IN_A_STEP + 0.5);
    if (ticks > 0u && atomicAdd(dead_ticks[0], ticks) > ~ticks) atomicAdd(dead_ticks[1], 1u);
}

void main() {
    if (gl_GlobalInvocationID.x >= count) return;
    int slot = int(gl_GlobalInvocationID.x);
    if (gl_GlobalInvocationID.x + 1u == count) atomicAdd(echo, uint(1 + end_step - first_step + end_substep - first_substep));
#if MORTAL
    float first_lifespan = value_at(LIFESPAN, slot);
    if (first_lifespan == FREE) return;
    lifespan = first_lifespan;
#endif
#ifdef COLLIDERS
    if (only_unfinished && word(SIZE, slot) < 0x80000000u) return;
#endif
    load_arguments();
    Particle p = load(slot);
#ifdef HAS_PINS
    if (word(STYLE, slot) >= 0x80000000u && p.id != held) {
        p.v = vec3(0.0);
    } else
#endif
    {
        run(p, birth_of(slot), false);
    }
#ifdef COLLIDERS
    if (out_of_passes || loops_were_cut()) {
        put(SIZE, slot, floatBitsToUint(p.size) | (only_unfinished ? 0u : 0x80000000u));
        any_unfinished = 1u;
        if (only_unfinished) atomicMin(first_to_fail[first_step], p.id);
        return;
    }
    if (only_unfinished && end_step == steps) put(SIZE, slot, p.size);
#endif
    if (!is_finite(p)) {
        p = load(slot);
        int step = max(min(run(p, birth_of(slot), true), end_step - 1), 0);
#if MORTAL
        if (age_at(times[step + 1], slot) < lifespan * LIFE_SHARE)
#endif
        {
            atomicMin(first_to_fail[step], p.id);
            return;
        }
    }
#if MORTAL
    if (age_at(times[end_step], slot) >= lifespan * LIFE_SHARE || lifespan < first_lifespan) {
        count_time_dead(age_at(times[steps], slot) - lifespan);
        put(LIFESPAN, slot, FREE);
        put(FREE_SLOTS, int(atomicAdd(free_counts[block_index], 1u)), uint(slot));
        return;
    }
#endif
    put(POSITION, slot, p.x);
    put(VELOCITY, slot, p.v);
#ifdef PREVIOUS
    if (steps > 0 && first_substep == 0) put(PREVIOUS, slot, previous);
#endif
#ifdef CONSERVE_ENERGY
    put(ENERGY, slot, energy);
#endif
}
