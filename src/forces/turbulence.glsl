vec3 turbulence_force(Particle p, scalar strength, scalar wavelength, scalar frequency) {
    return curl_noise(p.x * (1.0 / wavelength), p.time * frequency) * strength;
}
