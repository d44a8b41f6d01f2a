// NAME_constraint is the particle as it should be after a step. Arguments follow the tables in
// src/contact/shape_types.cpp.

Particle speed_limit_constraint(Particle p, scalar max_speed, scalar min_speed, scalar scale_by_size) {
    real speed = norm(p.v);
    real cap = real(max_speed);
    if (scale_by_size != 0.0) cap = cap * p.size;
    real allowed = max(min(speed, cap), real(min_speed));
    p.v = select(allowed == speed, p.v, p.v * guarded_ratio(allowed, speed));
    return p;
}

real wrapped(real x, real low, real high, real enabled) {
    real span = high - low;
    return select(enabled != 0.0 && (x < low || x >= high), x - span * floor((x - low) / span), x);
}

Particle wrap_constraint(Particle p, vec3 low, vec3 high, vec3 axes, scalar use_size) {
    vec3 margin = vec3(p.size * use_size);
    low -= margin;
    high += margin;
    p.x = vec3(wrapped(p.x.x, low.x, high.x, axes.x), wrapped(p.x.y, low.y, high.y, axes.y),
               wrapped(p.x.z, low.z, high.z, axes.z));
    return p;
}

Particle respawn_constraint(Particle p, vec3 low, vec3 high, vec3 start_low, vec3 start_high, vec3 velocity,
                            scalar use_size) {
    vec3 below = low - p.x;
    vec3 above = p.x - high;
    real beyond = max(max(max(below.x, above.x), max(below.y, above.y)), max(below.z, above.z));
    mask gone = beyond > p.size * use_size;
    if (!any_lane(gone)) return p;
    vec3 u = vec3(random_draw(p.dice, 1u), random_draw(p.dice, 2u), random_draw(p.dice, 3u));
    p.x = select(gone, (start_low + start_high + (start_high - start_low) * u) * 0.5, p.x);
    p.v = select(gone, velocity, p.v);
    return p;
}
