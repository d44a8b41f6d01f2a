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

// 0 where there is nothing to divide by: a force at its own centre is 0, not NaN.
real guarded_ratio(real numerator, real value) { return select(value >= SMALLEST, numerator / value, real(0.0)); }

// The square of a length leaves the range of the numbers long before the length does. ZOOM, a power of two, brings it
// back and changes no digit.
mask is_out_of_range(real square) { return square > ZOOM || square < 1.0 / ZOOM; }

real softened_square(vec3 d, real softening) { return softening * softening + d.x * d.x + d.y * d.y + d.z * d.z; }

RARE real zoomed_norm(vec3 d, real softening, real square) {
    real zoom = select(square > 1.0, real(1.0 / ZOOM), real(ZOOM));
    return select(is_out_of_range(square), sqrt(softened_square(d * zoom, softening * zoom)) / zoom, sqrt(square));
}

// The root of softened_square(), and length(), for a vector of any size.
real softened_norm(vec3 d, scalar softening) {
    real square = softened_square(d, real(softening));
    return any_lane(is_out_of_range(square)) ? zoomed_norm(d, real(softening), square) : sqrt(square);
}
real norm(vec3 d) {
    real square = dot(d, d);
    return any_lane(is_out_of_range(square)) ? zoomed_norm(d, real(0.0), square) : sqrt(square);
}

real side_of(real value) { return select(value < 0.0, real(-1.0), real(1.0)); }

real taxicab(vec3 d) { return abs(d.x) + abs(d.y) + abs(d.z); }

vec3 unit_or_zero(vec3 d) { return d * guarded_ratio(real(1.0), norm(d)); }

vec3 vector_at(int at) { return vec3(number(at), number(at + 1), number(at + 2)); }

// The velocity with the same direction and this kinetic energy per unit mass.
vec3 with_kinetic_energy(vec3 v, real energy) {
    return v * sqrt(guarded_ratio(2.0 * max(energy, real(0.0)), dot(v, v)));
}
