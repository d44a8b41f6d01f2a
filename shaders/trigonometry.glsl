// GLSL promises no precision for sin, cos, atan and tanh, and cards differ widely. These hold to a few roundings.

// x less the nearest multiple of pi/2, and which quarter of the circle that multiple ends.
float within_an_eighth(float x, out int quarter) {
    if (abs(x) > 1024.0) {
        double turns = roundEven(double(x) * 0.63661977236758134308LF);
        quarter = int(mod(turns, 4.0LF));
        return float((double(x) - turns * 1.57079632673412561417LF) - turns * 6.07710050650619224932e-11LF);
    }
    float turns = roundEven(x * 0.636619772);
    quarter = int(turns) & 3;
    // pi/2 in three parts, the first two short enough that their products are exact (Cody and Waite).
    precise float rest = ((x - turns * 1.57080078125) - turns * -4.454515874385834e-06) - turns * 6.077100506e-11;
    return rest;
}

// sin(x + quarters pi/2), by Taylor's series.
float turned_sine(float x, int quarters) {
    int quarter;
    float r = within_an_eighth(x, quarter);
    float s = r * r;
    quarter += quarters;
    float value = (quarter & 1) == 0
        ? r + r * s * (-1.0 / 6.0 + s * (1.0 / 120.0 + s * (-1.0 / 5040.0 + s * (1.0 / 362880.0))))
        : 1.0 + s * (-0.5 + s * (1.0 / 24.0 + s * (-1.0 / 720.0 + s * (1.0 / 40320.0))));
    return (quarter & 2) == 0 ? value : -value;
}

float angle_of(float y, float x) {
    float low = min(abs(x), abs(y));
    float high = max(abs(x), abs(y));
    float t = low == high ? float(low > 0.0) : low / high;
    // Past tan(pi/8) it is measured from pi/4, so that the series is short.
    bool is_steep = t > 0.41421356;
    if (is_steep) t = (t - 1.0) / (t + 1.0);
    float s = t * t;
    float sum = 1.0 / 15.0 - s / 17.0;
    sum = 1.0 / 9.0 - s * (1.0 / 11.0 - s * (1.0 / 13.0 - s * sum));
    float angle = t - t * s * (1.0 / 3.0 - s * (1.0 / 5.0 - s * (1.0 / 7.0 - s * sum))) + (is_steep ? 0.785398163 : 0.0);
    if (abs(y) > abs(x)) angle = 1.570796327 - angle;
    if (x < 0.0) angle = 3.141592654 - angle;
    return y < 0.0 ? -angle : angle;
}

float hyperbolic_tangent(float x) {
    float s = x * x;
    // Near 0, the exponentials would cancel.
    if (s < 0.09) return x + x * s * (-1.0 / 3.0 + s * (2.0 / 15.0 + s * (-17.0 / 315.0 + s * (62.0 / 2835.0))));
    float fall = exp(-2.0 * min(abs(x), 15.0));
    return sign(x) * (1.0 - fall) / (1.0 + fall);
}
