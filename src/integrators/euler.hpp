#pragma once

#include "motes/integrator.hpp"

namespace motes {

/// L. Euler, Institutiones calculi integralis I (1768).
struct EulerIntegrator : Integrator {
    State step(State s, double t, double h, const Acceleration& a) const override {
        return {s.x + h * s.v, s.v + h * a(s, t)};
    }

    EulerIntegrator()
        : Integrator({.name = "euler",
                      .help = "Explicit Euler: follows the slope at the start. Gains energy in any orbit or spring.",
                      .color = {1, 0, 0},
                      .safe_color = {0.84, 0.37, 0},
                      .order = 1,
                      .order_with_velocity = 1,
                      .aliases = {"forward_euler", "explicit_euler", "rk1"}}) {
        trace_once(*this);
    }
};

}  // namespace motes
