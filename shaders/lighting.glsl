// A warm key light and a cool fill that move with the camera. The normal is in view space.
vec3 lit(vec3 albedo, vec3 normal, float gloss) {
    const vec3 key = vec3(-0.42, 0.70, 0.58);
    float diffuse = max(dot(normal, key), 0.0);
    float highlight = pow(max(dot(normal, normalize(key + vec3(0.0, 0.0, 1.0))), 0.0), 48.0);
    float rim = 1.0 - abs(normal.z);
    vec3 fill = vec3(0.2, 0.23, 0.3) * (1.0 + 0.45 * normal.y + 1.2 * rim * rim * rim);
    return albedo * (vec3(1.45, 1.38, 1.25) * diffuse + fill) + gloss * highlight;
}
