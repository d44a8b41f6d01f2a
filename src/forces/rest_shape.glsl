vec3 rest_shape_force(Particle p, scalar stiffness, scalar damping) {
    return ((p.rest - p.x) * stiffness - p.v * damping) * (1.0 / p.mass);
}

real rest_shape_potential(Particle p, scalar stiffness, scalar damping) {
    return 0.5 * stiffness * dot(p.rest - p.x, p.rest - p.x) / p.mass;
}
