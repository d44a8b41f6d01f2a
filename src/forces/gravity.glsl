vec3 gravity_force(Particle p, vec3 acceleration) { return acceleration; }

real gravity_potential(Particle p, vec3 acceleration) { return -dot(acceleration, p.x); }
