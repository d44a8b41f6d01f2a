vec3 buoyancy_force(Particle p, scalar density, vec3 gravity) {
    return gravity * (-4.18879020478639 * density * p.size / p.mass * p.size * p.size);
}

real buoyancy_potential(Particle p, scalar density, vec3 gravity) {
    return -dot(buoyancy_force(p, density, gravity), p.x);
}
