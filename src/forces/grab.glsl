// A critically damped pull on one particle. Its id comes in halves because a float holds only 24 bits.
vec3 grab_force(Particle p, scalar id_high, scalar id_low, vec3 target, scalar frequency) {
    mask held = to_real(p.id >> 16u) == id_high && to_real(p.id & 65535u) == id_low;
    return select(held, ((target - p.x) * frequency - p.v * 2.0) * frequency, vec3(0.0));
}
