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
