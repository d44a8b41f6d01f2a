Site ring_site(Draws d, real time, vec3 position, scalar radius, scalar growth, scalar position_randomness) {
    vec3 up = vec3(0.0, 1.0, 0.0);
    vec3 scatter = vec3(d.position.x, 0.0, d.position.z) * (0.5 * position_randomness);
    return make_site(position, around(up, d.site.x) * (radius + growth * time) + scatter, up);
}
