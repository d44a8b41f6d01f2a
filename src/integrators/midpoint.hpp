#pragma once

#include "motes/integrator.hpp"

namespace motes {

/// C. Runge, Mathematische Annalen 46 (1895), 167.
struct MidpointIntegrator : Integrator {
    State step(State s, double t, double h, const Acceleration& a) const override {
        const State half{s.x + h / 2 * s.v, s.v + h / 2 * a(s, t)};
        return {s.x + h * half.v, s.v + h * a(half, t + h / 2)};
    }

    MidpointIntegrator()
        : Integrator({.name = "midpoint",
                      .help = "Follows the slope half-way through a trial step.",
                      .color = {0, 1, 0},
                      .safe_color = {0.94, 0.89, 0.26},
                      .order = 2,
                      .order_with_velocity = 2,
                      .aliases = {"rk2", "explicit_midpoint"}}) {
        trace_once(*this);
    }
};

}  // namespace motes
