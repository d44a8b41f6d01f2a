// What the generators' formulas share. Each is in src/generators, and gives a Site: where it puts a particle.

struct Site {
    vec3 center;
    vec3 offset;
    vec3 axis;  // that `orbit_speed` turns about
};

Site make_site(vec3 center, vec3 offset, vec3 axis) {
    Site site;
    site.center = center;
    site.offset = offset;
    site.axis = axis;
    return site;
}

// About its centre, given where the x, y and z axes go.
Site turned(Site site, vec3 x, vec3 y, vec3 z) {
    return make_site(site.center, x * site.offset.x + y * site.offset.y + z * site.offset.z,
                     x * site.axis.x + y * site.axis.y + z * site.axis.z);
}

// A unit vector at right angles to another.
vec3 tangent_of(vec3 n) { return unit_or_zero(cross(n, select(abs(n.x) < 0.7, vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0)))); }

// The direction at `u` half-turns about an axis.
vec3 around(vec3 axis, real u) {
    vec3 tangent = tangent_of(axis);
    return unit_or_zero(tangent * wave(0.5 * u) + cross(axis, tangent) * wave(0.5 * u + 0.25));
}

// A distance from the centre, as a fraction of the radius, that fills `dimensions` evenly when `falloff` is 0.
real spread(real u, scalar dimensions, scalar falloff) {
    return exp(log(0.5 - 0.5 * u) * (1.0 / (dimensions - falloff)));
}

struct Newborn {
    vec3 x;
    vec3 v;
    real mass;
    real lifespan;
    real size;
    bits tint;
};

bits tint_byte(real u) { return to_bits(u * 128.0 + 128.0) & 255u; }

Newborn newborn(Draws d, Site site, vec3 velocity, scalar velocity_randomness, scalar radial_speed, scalar orbit_speed,
                scalar mass, scalar mass_randomness, scalar lifespan, scalar lifespan_randomness, scalar size,
                scalar size_randomness, scalar size_power, scalar min_size) {
    Newborn p;
    // Adding 0 turns -0 into 0, which the first step would do sooner or later depending on how steps are batched.
    p.x = site.center + site.offset + vec3(0.0);
    p.v = velocity + d.velocity * velocity_randomness + vec3(0.0);
    if (radial_speed != 0.0) p.v += unit_or_zero(site.offset) * radial_speed;
    if (orbit_speed != 0.0) p.v += unit_or_zero(cross(site.axis, site.offset)) * orbit_speed;
    p.mass = mass * max(1.0 + mass_randomness * d.mass, real(1e-6));
    p.lifespan = real(lifespan);
    if (lifespan < INFINITE) p.lifespan = lifespan * (1.0 + lifespan_randomness * d.lifespan);
    real u = d.size;
    if (size_power != 1.0) u = 2.0 * exp(log(max(0.5 + 0.5 * u, real(1e-9))) * size_power) - 1.0;
    p.size = max(size * (1.0 + size_randomness * u), real(min_size));
    p.tint = tint_byte(d.color.x) | (tint_byte(d.color.y) << 8u) | (tint_byte(d.color.z) << 16u);
    return p;
}

// The course counts life down by dt, and its rounding decides the step of death. This is the nearest lifespan that
// ends in the same step.
real counted_lifespan(real lifespan, scalar dt) {
    mask counted = lifespan > 0.0 && lifespan < 65536.0 * dt;
    real left = select(counted, lifespan, real(0.0));
    real steps = real(0.0);
    while (any_lane(left > 0.0)) {
        steps = select(left > 0.0, steps + 1.0, steps);
        left = left - dt;
    }
    return select(counted, clamp(lifespan, (steps - 0.9) * dt, steps * dt), lifespan);
}
