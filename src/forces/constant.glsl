vec3 constant_force(Particle p, vec3 force) { return force * (1.0 / p.mass); }

real constant_potential(Particle p, vec3 force) { return -dot(force, p.x) / p.mass; }
