vec3 drag_force(Particle p, scalar linear, scalar quadratic) {
    if (quadratic == 0.0) return p.v * (-linear / p.mass);
    return p.v * (-(linear + quadratic * norm(p.v)) / p.mass);
}
