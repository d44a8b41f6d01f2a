#pragma once

#include "motes/integrator.hpp"

namespace motes {

/// A. Cromer, American Journal of Physics 49 (1981), 455.
struct SymplecticEulerIntegrator : Integrator {
    State step(State s, double t, double h, const Acceleration& a) const override {
        s.v += h * a(s, t);
        s.x += h * s.v;
        return s;
    }

    SymplecticEulerIntegrator()
        : Integrator({.name = "symplectic_euler",
                      .help = "Kick, then drift. Costs what Euler does, and keeps energy bounded.",
                      .color = {1, 0.95, 0.1},
                      .safe_color = {0.8, 0.47, 0.65},
                      .order = 1,
                      .order_with_velocity = 1,
                      .aliases = {"semi_implicit_euler", "euler_cromer"}}) {
        trace_once(*this);
    }
};

}  // namespace motes
