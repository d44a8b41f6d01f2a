// Forces between two particles. `d` and `w` are the other's position and velocity less this one's. A potential is half
// of the pair's, since both ends count it.

vec3 spring_force(vec3 d, vec3 w, real stiffness, real rest_length, real damping, bool damped) {
    real inverse_length = guarded_ratio(real(1.0), length(d));
    real tension = stiffness * (1.0 - rest_length * inverse_length);
    if (damped) tension = tension + damping * dot(w, d) * inverse_length * inverse_length;
    return d * tension;
}

real spring_potential(vec3 d, real stiffness, real rest_length) {
    real stretch = length(d) - rest_length;
    return 0.25 * stiffness * stretch * stretch;
}

// How spring_force changes when `d` changes by `dd` and `w` by `dw`. Across a compressed spring the stiffness is
// negative; leaving that part out, and the turning of the damper, keeps an implicit step symmetric and definite.
vec3 spring_derivative(vec3 d, vec3 dd, vec3 dw, real stiffness, real rest_length, real damping, bool damped) {
    real inverse_length = guarded_ratio(real(1.0), length(d));
    real across = stiffness * max(1.0 - rest_length * inverse_length, real(0.0));
    real along = (stiffness - across) * dot(dd, d);
    if (damped) along = along + damping * dot(dw, d);
    return dd * across + d * (along * inverse_length * inverse_length);
}

// For G m = 1.
vec3 mutual_force(vec3 d, scalar softening) { return d * radius_power(softened_square(d, softening), -3.0); }

real mutual_potential(vec3 d, scalar softening) {
    return select(dot(d, d) > 0.0, -0.5 / sqrt(softened_square(d, softening)), real(0.0));
}
