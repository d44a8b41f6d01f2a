Site disc_site(Draws d, real time, vec3 center, vec3 normal, scalar radius, scalar thickness, scalar falloff) {
    vec3 flat_offset = around(normal, d.site.x) * (radius * spread(d.site.z, 2.0, falloff));
    return make_site(center, flat_offset + normal * (0.5 * thickness * d.site.y), normal);
}
