// Uniform in [-1, 1), and exact in float, so that every back end and precision draws the same values.
real signed_unit(bits h) { return to_real(h >> 8u) * (1.0 / 8388608.0) - 1.0; }

real random_draw(bits key, uint draw) { return signed_unit(scramble(key + draw * 0x9e3779b9u)); }

// A particle's random values, each in [-1, 1). The first four members are in the order of the course's stream.
struct Draws {
    vec3 position;
    vec3 velocity;
    vec3 color;
    real mass;
    real lifespan;
    real size;
    vec3 site;
};

// `stream` stands for the seed, the system and the generator; `serial` counts that generator's particles.
Draws native_draws(uint stream, bits serial) {
    bits first = scramble(serial ^ stream);
    // A second, differently keyed half keeps two streams from being permutations of each other.
    bits second = scramble(first + stream * 0x85ebca6bu);
    Draws d;
    d.position = vec3(random_draw(first, 1u), random_draw(second, 2u), random_draw(first, 3u));
    d.velocity = vec3(random_draw(second, 4u), random_draw(first, 5u), random_draw(second, 6u));
    d.color = vec3(random_draw(first, 7u), random_draw(second, 8u), random_draw(first, 9u));
    d.mass = random_draw(second, 10u);
    d.lifespan = random_draw(first, 11u);
    d.size = random_draw(second, 12u);
    d.site = vec3(random_draw(first, 13u), random_draw(second, 14u), random_draw(first, 15u));
    return d;
}

// The course's stream is s = (1366 s + 150889) mod 714025. This is (a s + c) mod 714025 without overflow.
bits course_affine(uint a, bits s, uint c) {
    return (((s * (a >> 10u)) % 714025u) * 1024u + s * (a & 1023u) + c) % 714025u;
}

uint course_product(uint a, uint b) { return (((b * (a >> 10u)) % 714025u) * 1024u + b * (a & 1023u)) % 714025u; }

// The state after `count` draws, in one jump for each bit of the count.
bits course_state(bits count) {
    bits s = count * 0u;
    uint a = 1366u;
    uint c = 150889u;
    for (uint bit = 0u; bit < 20u; ++bit) {
        bits taken = (count >> bit) & 1u;
        s = s + (course_affine(a, s, c) - s) * taken;
        c = course_product(a + 1u, c);
        a = course_product(a, a);
    }
    return s;
}

Draws course_draws(bits serial) {
    bits s = course_state(((serial % 714025u) * 11u) % 714025u);
    real u[11];
    for (int i = 0; i < 11; ++i) {
        s = (s * 1366u + 150889u) % 714025u;
        u[i] = 2.0 * (to_real(s) / 714025.0) - 1.0;
    }
    // The course does not settle the ring's angles, and its successive values lie on visible lines.
    Draws d = native_draws(0u, serial);
    d.position = vec3(u[0], u[1], u[2]);
    d.velocity = vec3(u[3], u[4], u[5]);
    d.color = vec3(u[6], u[7], u[8]);
    d.mass = u[9];
    d.lifespan = u[10];
    return d;
}
