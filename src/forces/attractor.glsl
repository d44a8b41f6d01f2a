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
