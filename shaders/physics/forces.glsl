// NAME_force is an acceleration and NAME_potential an energy per unit mass. After the particle, each takes the
// force's own parameters in the order of its table in src/core/force_types.cpp.

vec3 gravity_force(Particle p, vec3 acceleration) { return acceleration; }
real gravity_potential(Particle p, vec3 acceleration) { return -dot(acceleration, p.x); }

vec3 constant_force(Particle p, vec3 force) { return force * (1.0 / p.mass); }
real constant_potential(Particle p, vec3 force) { return -dot(force, p.x) / p.mass; }

// r to the power n, given r squared; 0 at r = 0.
real radius_power(real r2, scalar n) {
    if (n == 1.0) return sqrt(r2);
    if (n == 2.0) return r2;
    if (n == -1.0) return guarded_ratio(real(1.0), sqrt(r2));
    if (n == -2.0) return guarded_ratio(real(1.0), r2);
    if (n == -3.0) return guarded_ratio(real(1.0), r2 * sqrt(r2));
    return select(r2 > TINY, exp(log(max(r2, real(TINY))) * (0.5 * n)), real(0.0));
}

vec3 radial_force(Particle p, scalar magnitude, vec3 center, scalar power) {
    vec3 d = center - p.x;
    if (power == 1.0) return d * (magnitude / p.mass);
    return d * (magnitude / p.mass * radius_power(dot(d, d), power - 1.0));
}
real radial_potential(Particle p, scalar magnitude, vec3 center, scalar power) {
    vec3 d = center - p.x;
    if (power == -1.0) return 0.5 * magnitude / p.mass * log(max(dot(d, d), real(TINY)));
    return magnitude / (power + 1.0) / p.mass * radius_power(dot(d, d), power + 1.0);
}

vec3 vertical_force(Particle p, scalar magnitude) { return vec3(0.0, -magnitude * p.x.y / p.mass, 0.0); }
real vertical_potential(Particle p, scalar magnitude) { return 0.5 * magnitude * p.x.y * p.x.y / p.mass; }

vec3 wind_force(Particle p, scalar magnitude, vec3 steady, vec3 gusts, scalar wavelength, scalar frequency) {
    return (steady + gusts * curl_noise(p.x * (1.0 / wavelength), p.time * frequency)) * (magnitude / p.mass);
}

vec3 turbulence_force(Particle p, scalar strength, scalar wavelength, scalar frequency) {
    return curl_noise(p.x * (1.0 / wavelength), p.time * frequency) * strength;
}

real softened_square(vec3 d, scalar softening) { return softening * softening + d.x * d.x + d.y * d.y + d.z * d.z; }

vec3 attractor_force(Particle p, vec3 position, scalar strength, scalar softening, scalar min_distance,
                     scalar max_distance) {
    vec3 d = position - p.x;
    real r2 = softened_square(d, softening);
    real r = sqrt(r2);
    // A sum, not ||, so that the compiler makes both comparisons once, outside its loop.
    if (int(min_distance > 0.0) + int(max_distance <= 1e30) != 0) {
        real felt = clamp(r, real(min_distance), real(max_distance));
        r2 = felt * felt;
    }
    return d * guarded_ratio(strength, r2 * r);
}
real attractor_potential(Particle p, vec3 position, scalar strength, scalar softening, scalar min_distance,
                         scalar max_distance) {
    vec3 d = position - p.x;
    real r = sqrt(softened_square(d, softening));
    real felt = clamp(r, real(min_distance), real(max_distance));
    return guarded_ratio(strength, felt) * (guarded_ratio(r - felt, felt) - 1.0);
}

vec3 drag_force(Particle p, scalar linear, scalar quadratic) {
    if (quadratic == 0.0) return p.v * (-linear / p.mass);
    return p.v * (-(linear + quadratic * length(p.v)) / p.mass);
}

vec3 buoyancy_force(Particle p, scalar density, vec3 gravity) {
    return gravity * (-4.18879020478639 * density * p.size * p.size * p.size / p.mass);
}
real buoyancy_potential(Particle p, scalar density, vec3 gravity) {
    return -dot(buoyancy_force(p, density, gravity), p.x);
}

vec3 vortex_force(Particle p, vec3 center, vec3 axis, scalar strength, scalar pull, scalar radius) {
    vec3 d = p.x - center;
    d -= axis * dot(d, axis);
    return (cross(axis, d) * strength - d * pull) * guarded_ratio(real(1.0), dot(d, d) + radius * radius);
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
