// What a force or constraint knows about one particle.
struct Particle {
    vec3 x;
    vec3 v;
    vec3 rest;
    real mass;
    real size;
    real age;
    real time;
    bits id;
    bits dice;  // differs for each particle and step
};

// 1 / value, or 0 where there is nothing to divide by: a force at its own centre is 0, not NaN.
real guarded_ratio(real numerator, real value) { return select(value > TINY, numerator / value, real(0.0)); }

vec3 unit_or_zero(vec3 d) { return d * guarded_ratio(real(1.0), length(d)); }

vec3 vector_at(int at) { return vec3(number(at), number(at + 1), number(at + 2)); }

// The velocity with the same direction and this kinetic energy per unit mass.
vec3 with_kinetic_energy(vec3 v, real energy) { return v * sqrt(guarded_ratio(2.0 * max(energy, real(0.0)), dot(v, v))); }
