#pragma once

#include "motes/integrator.hpp"

namespace motes {

/// Taylor's series of the motion, cut after the acceleration.
struct TaylorIntegrator : Integrator {
    State step(State s, double t, double h, const Acceleration& a) const override {
        const Vec3Array a0 = a(s, t);
        return {s.x + h * s.v + h * h / 2 * a0, s.v + h * a0};
    }

    TaylorIntegrator()
        : Integrator({.name = "taylor",
                      .help = "x += v h + a h^2 / 2, then v += a h. Exact under uniform gravity.",
                      .color = {1, 0.55, 0},
                      .safe_color = {0.6, 0.6, 0.6},
                      .order = 1,
                      .order_with_velocity = 1}) {
        trace_once(*this);
    }
};

}  // namespace motes
