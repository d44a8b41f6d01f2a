vec3 vertical_force(Particle p, scalar magnitude) { return vec3(0.0, -magnitude / p.mass * p.x.y, 0.0); }

real vertical_potential(Particle p, scalar magnitude) { return 0.5 * magnitude / p.mass * p.x.y * p.x.y; }
