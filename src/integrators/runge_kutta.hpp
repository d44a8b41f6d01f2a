#pragma once

#include "motes/integrator.hpp"

namespace motes {

/// RK4. W. Kutta, Zeitschrift fuer Mathematik und Physik 46 (1901), 435.
struct RungeKuttaIntegrator : Integrator {
    State step(State s, double t, double h, const Acceleration& a) const override {
        const State k1 = slope(s, t, a);
        const State k2 = slope(s + h / 2 * k1, t + h / 2, a);
        const State k3 = slope(s + h / 2 * k2, t + h / 2, a);
        const State k4 = slope(s + h * k3, t + h, a);
        return s + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
    }

    RungeKuttaIntegrator()
        : Integrator({.name = "rk4",
                      .help = "Classical Runge-Kutta: a weighted mean of four slopes.",
                      .color = {0, 0, 1},
                      .safe_color = {0.34, 0.71, 0.91},
                      .order = 4,
                      .order_with_velocity = 4,
                      .aliases = {"runge_kutta", "runge_kutta_4"}}) {
        trace_once(*this);
    }
};

}  // namespace motes
