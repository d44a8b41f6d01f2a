// Contact takes its pull from a flight that went on through the wall. If forces vary, a bounce can then end with more
// energy than that flight, and elastic bounces would pump a springy body without end. These take the excess back out of
// the speed at which the particle leaves. `free_v` is its velocity had nothing been in the way.

// Per unit mass.
real rebound_energy(vec3 v, vec3 free_v) {
    real speed = max(dot(v, unit_or_zero(v - free_v)), real(0.0));
    return 0.5 * speed * speed;
}

// Takes a `share` of that energy.
vec3 with_less_rebound(vec3 v, vec3 free_v, real share) {
    vec3 away = unit_or_zero(v - free_v);
    real speed = dot(v, away);
    return select(speed > 0.0 && share > 0.0, v - away * (speed * (1.0 - sqrt(max(1.0 - share, real(0.0))))), v);
}

real energy_gain(vec3 v, real potential, vec3 free_v, real free_potential) {
    return 0.5 * dot(v - free_v, v + free_v) + (potential - free_potential);
}
