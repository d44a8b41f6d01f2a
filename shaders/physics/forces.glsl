// NAME_force is an acceleration and NAME_potential an energy per unit mass. After the particle, each takes the
// force's own parameters in the order of its table in src/forces/force_types.cpp.

vec3 gravity_force(Particle p, vec3 acceleration) { return acceleration; }
real gravity_potential(Particle p, vec3 acceleration) { return -dot(acceleration, p.x); }

vec3 constant_force(Particle p, vec3 force) { return force * (1.0 / p.mass); }
real constant_potential(Particle p, vec3 force) { return -dot(force, p.x) / p.mass; }

// factor r^n, and 0 at r = 0. The factor comes in first, since r^n alone may be out of range.
real times_power(real factor, real r, scalar n) {
    if (n == 0.0) return factor;
    if (n == 1.0) return factor * r;
    if (n == 2.0) return factor * r * r;
    real per_r = guarded_ratio(real(1.0), r);
    if (n == -1.0) return factor * per_r;
    if (n == -2.0) return factor * per_r * per_r;
    if (n == -3.0) return factor * per_r * per_r * per_r;
    real root = select(r >= SMALLEST, exp(log(max(r, real(SMALLEST))) * (0.5 * n)), real(0.0));
    return factor * root * root;
}

vec3 radial_force(Particle p, scalar magnitude, vec3 center, scalar power) {
    vec3 d = center - p.x;
    if (power == 1.0) return d * (magnitude / p.mass);
    return d * (times_power(real(magnitude), norm(d), power - 1.0) / p.mass);
}
real radial_potential(Particle p, scalar magnitude, vec3 center, scalar power) {
    real r = norm(center - p.x);
    if (power == -1.0) return magnitude / p.mass * log(max(r, real(SMALLEST)));
    return times_power(real(magnitude / (power + 1.0)), r, power + 1.0) / p.mass;
}

vec3 vertical_force(Particle p, scalar magnitude) { return vec3(0.0, -magnitude / p.mass * p.x.y, 0.0); }
real vertical_potential(Particle p, scalar magnitude) { return 0.5 * magnitude / p.mass * p.x.y * p.x.y; }

vec3 wind_force(Particle p, scalar magnitude, vec3 steady, vec3 gusts, scalar wavelength, scalar frequency) {
    return (steady + gusts * curl_noise(p.x * (1.0 / wavelength), p.time * frequency)) * (magnitude / p.mass);
}

vec3 turbulence_force(Particle p, scalar strength, scalar wavelength, scalar frequency) {
    return curl_noise(p.x * (1.0 / wavelength), p.time * frequency) * strength;
}

vec3 attractor_force(Particle p, vec3 position, scalar strength, scalar softening, scalar min_distance,
                     scalar max_distance) {
    // Far from a strength of 1, the cube of an orbit's radius may be out of range, so lengths get another unit.
    scalar square = strength * strength;
    scalar zoom = square > ZOOM ? 1.0 / sqrt(ZOOM) : square < 1.0 / ZOOM ? sqrt(ZOOM) : 1.0;
    // A sum, not ||, so that the compiler makes these comparisons once, outside its loop.
    int limits = int(min_distance > 0.0) + int(max_distance < INFINITE);
    bool is_plain = limits + int(zoom != 1.0) == 0;
    vec3 d = position - p.x;
    if (!is_plain) d = d * zoom;
    real r2 = softened_square(d, real(softening * zoom));
    real r = sqrt(r2);
    if (!is_plain && limits > 0) {
        real felt = clamp(r, real(min_distance * zoom), real(max_distance * zoom));
        r2 = felt * felt;
    }
    return d * guarded_ratio(strength * zoom * zoom, r2 * r);
}
real attractor_potential(Particle p, vec3 position, scalar strength, scalar softening, scalar min_distance,
                         scalar max_distance) {
    real r = softened_norm(position - p.x, softening);
    real felt = clamp(r, real(min_distance), real(max_distance));
    return guarded_ratio(strength, felt) * (guarded_ratio(r - felt, felt) - 1.0);
}

vec3 drag_force(Particle p, scalar linear, scalar quadratic) {
    if (quadratic == 0.0) return p.v * (-linear / p.mass);
    return p.v * (-(linear + quadratic * norm(p.v)) / p.mass);
}

vec3 buoyancy_force(Particle p, scalar density, vec3 gravity) {
    return gravity * (-4.18879020478639 * density * p.size / p.mass * p.size * p.size);
}
real buoyancy_potential(Particle p, scalar density, vec3 gravity) {
    return -dot(buoyancy_force(p, density, gravity), p.x);
}

vec3 vortex_force(Particle p, vec3 center, vec3 axis, scalar strength, scalar pull, scalar radius) {
    vec3 d = p.x - center;
    d -= axis * dot(d, axis);
    real square = dot(d, d) + radius * radius;
    vec3 spread = d * (1.0 / square);
    if (any_lane(is_out_of_range(square))) {
        real per_r = guarded_ratio(real(1.0), softened_norm(d, radius));
        spread = select(is_out_of_range(square), d * per_r * per_r, spread);
    }
    return cross(axis, spread) * strength - spread * pull;
}

vec3 rest_shape_force(Particle p, scalar stiffness, scalar damping) {
    return ((p.rest - p.x) * stiffness - p.v * damping) * (1.0 / p.mass);
}
real rest_shape_potential(Particle p, scalar stiffness, scalar damping) {
    return 0.5 * stiffness * dot(p.rest - p.x, p.rest - p.x) / p.mass;
}

// A critically damped pull on one particle. Its id comes in halves because a float holds only 24 bits.
vec3 grab_force(Particle p, scalar id_high, scalar id_low, vec3 target, scalar frequency) {
    mask held = to_real(p.id >> 16u) == id_high && to_real(p.id & 65535u) == id_low;
    return select(held, ((target - p.x) * frequency - p.v * 2.0) * frequency, vec3(0.0));
}
