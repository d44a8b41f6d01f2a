#pragma once

#include "motes/integrator.hpp"

namespace motes {

/// K. Heun, Zeitschrift fuer Mathematik und Physik 45 (1900), 23.
struct TrapezoidIntegrator : Integrator {
    State step(State s, double t, double h, const Acceleration& a) const override {
        const State k1 = slope(s, t, a);
        const State k2 = slope(s + h * k1, t + h, a);
        return s + h / 2 * (k1 + k2);
    }

    TrapezoidIntegrator()
        : Integrator({.name = "trapezoid",
                      .help = "Heun's method: the mean of the slopes at both ends of a trial step.",
                      .color = {0, 0.9, 0.9},
                      .safe_color = {0, 0.62, 0.45},
                      .order = 2,
                      .order_with_velocity = 2,
                      .aliases = {"heun", "improved_euler"}}) {
        trace_once(*this);
    }
};

}  // namespace motes
