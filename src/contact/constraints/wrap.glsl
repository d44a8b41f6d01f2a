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
