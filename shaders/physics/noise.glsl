// sin(2 pi turns) to within 2e-5. A polynomial, because GPUs' own sines differ from each other by more than rounding.
real wave(real turns) {
    real r = turns - nearest_integer(turns);
    real q = r * r;
    return r * (1.0 - 4.0 * q) * (6.28307155 + q * (-16.19978842 + q * (16.5798231 - 8.21985962 * q)));
}

// An orthogonal matrix, picked so that the twelve directions below spread evenly over the sphere.
vec3 tumble(vec3 d) {
    return vec3(-0.6 * d.z - 0.8 * d.x, -0.8 * d.y + 0.48 * d.z - 0.36 * d.x, 0.6 * d.y + 0.64 * d.z - 0.48 * d.x);
}

// The curl of a noise potential made of twelve travelling waves, with wavelengths from 1 down to about a quarter.
// Each wave pushes across its own direction, so the field has no divergence. Its mean is 0 and its RMS length is 1.
vec3 curl_noise(vec3 x, real time) {
    vec3 along = vec3(0.28, 0.96, 0.0);
    vec3 across = vec3(0.96, -0.28, 0.0);
    scalar wavenumber = 1.0;
    scalar amplitude = 0.6426;
    scalar pace = 1.0;
    scalar phase = 0.17;
    vec3 sum = vec3(0.0);
    UNROLL
    for (int i = 0; i < 12; ++i) {
        sum += (across * amplitude) * wave(dot(x, along * wavenumber) + (time * pace + phase));
        vec3 turned = tumble(along);
        along = cross(turned, tumble(across));
        across = turned;
        wavenumber *= 1.13;
        amplitude *= 0.9;
        pace *= -1.07;
        phase += 0.618034;
    }
    return sum;
}
