vec3 wind_force(Particle p, scalar magnitude, vec3 steady, vec3 gusts, scalar wavelength, scalar frequency) {
    return (steady + gusts * curl_noise(p.x * (1.0 / wavelength), p.time * frequency)) * (magnitude / p.mass);
}
