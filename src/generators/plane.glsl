Site plane_site(Draws d, real time, vec3 point, vec3 normal, scalar extent) {
    vec3 tangent = tangent_of(normal);
    return make_site(point, (tangent * d.site.x + cross(normal, tangent) * d.site.y) * extent, normal);
}
