// Forces between two particles. `d` and `w` are the other's position and velocity less this one's. A potential is half
// of the pair's, since both ends count it.

// The shortest way across a periodic box, whose sides are 0 where it does not wrap.
real nearest_image(real d, real side) { return d - side * nearest_integer(guarded_ratio(d, side)); }
vec3 nearest_image(vec3 d, vec3 sides) {
    return vec3(nearest_image(d.x, sides.x), nearest_image(d.y, sides.y), nearest_image(d.z, sides.z));
}

vec3 spring_force(vec3 d, vec3 w, real stiffness, real rest_length, real damping, bool damped) {
    real inverse_length = guarded_ratio(real(1.0), norm(d));
    real tension = stiffness * (1.0 - rest_length * inverse_length);
    if (damped) tension = tension + damping * dot(w, d) * inverse_length * inverse_length;
    return d * tension;
}

real spring_potential(vec3 d, real stiffness, real rest_length) {
    real stretch = norm(d) - rest_length;
    return 0.25 * stiffness * stretch * stretch;
}

// How spring_force changes when `d` changes by `dd` and `w` by `dw`. Across a compressed spring the stiffness is
// negative; leaving that part out, and the turning of the damper, keeps an implicit step symmetric and definite.
vec3 spring_derivative(vec3 d, vec3 dd, vec3 dw, real stiffness, real rest_length, real damping, bool damped) {
    real inverse_length = guarded_ratio(real(1.0), norm(d));
    real across = stiffness * max(1.0 - rest_length * inverse_length, real(0.0));
    real along = (stiffness - across) * (dot(dd, d) * inverse_length);
    if (damped) along = along + damping * (dot(dw, d) * inverse_length);
    return dd * across + d * (along * inverse_length);
}

// For G m = 1.
vec3 mutual_force(vec3 d, scalar softening) {
    real r2 = softened_square(d, real(softening));
    return d * guarded_ratio(real(1.0), r2 * sqrt(r2));
}

real mutual_potential(vec3 d, scalar softening) {
    return select(dot(d, d) > 0.0, -0.5 / sqrt(softened_square(d, real(softening))), real(0.0));
}

// What a mass adds to the density at `d`, when it is spread smoothly over a ball of this radius.
real spread_density(real mass, vec3 d, real radius) {
    real per_radius = guarded_ratio(real(1.0), radius);
    vec3 share = d * per_radius;
    real inside = max(1.0 - dot(share, share), real(0.0));
    return 1.566681471060845 * mass * per_radius * per_radius * per_radius * inside * inside * inside;  // 315 / 64 pi
}

// From the sum of distance times repulsion over a particle's neighbours, each of which takes the other half.
real virial_pressure(real virial, real density, real mass) { return guarded_ratio(virial, 6.0 * mass) * density; }
