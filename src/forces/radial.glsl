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
