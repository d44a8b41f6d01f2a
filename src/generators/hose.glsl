Site hose_site(Draws d, real time, vec3 position, scalar position_randomness) {
    return make_site(position, d.position * position_randomness, vec3(0.0, 1.0, 0.0));
}
