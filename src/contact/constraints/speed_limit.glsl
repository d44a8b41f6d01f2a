Particle speed_limit_constraint(Particle p, scalar max_speed, scalar min_speed, scalar scale_by_size) {
    real speed = norm(p.v);
    real cap = real(max_speed);
    if (scale_by_size != 0.0) cap = cap * p.size;
    real allowed = max(min(speed, cap), real(min_speed));
    p.v = select(allowed == speed, p.v, p.v * guarded_ratio(allowed, speed));
    return p;
}
