Site sphere_site(Draws d, real time, vec3 center, scalar radius, scalar falloff) {
    vec3 up = vec3(0.0, 1.0, 0.0);
    vec3 direction = around(up, d.site.x) * sqrt(1.0 - d.site.y * d.site.y) + up * d.site.y;
    return make_site(center, direction * (radius * spread(d.site.z, 3.0, falloff)), up);
}
