Site box_site(Draws d, real time, vec3 low, vec3 high) {
    return make_site((low + high) * 0.5, (high - low) * d.site * 0.5, vec3(0.0, 1.0, 0.0));
}
