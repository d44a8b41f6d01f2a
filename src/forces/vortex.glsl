vec3 vortex_force(Particle p, vec3 center, vec3 axis, scalar strength, scalar pull, scalar radius) {
    vec3 d = p.x - center;
    d -= axis * dot(d, axis);
    real square = dot(d, d) + radius * radius;
    vec3 spread = d * (1.0 / square);
    if (any_lane(is_out_of_range(square))) {
        real per_r = guarded_ratio(real(1.0), softened_norm(d, radius));
        spread = select(is_out_of_range(square), d * per_r * per_r, spread);
    }
    return cross(axis, spread) * strength - spread * pull;
}
