#pragma once

#include "motes/integrator.hpp"

namespace motes {

/// L. Verlet, Physical Review 159 (1967), 98, in its position form. Velocity Verlet kicks first, so it is no alias.
struct VerletIntegrator : Integrator {
    State step(State s, double t, double h, const Acceleration& a) const override {
        // Keeps second order under drag. Where no force reads velocity, this evaluation is left out.
        const Vec3Array v_half = s.v + h / 2 * a(s, t);
        s.x += h / 2 * s.v;
        s.v += h * a({s.x, v_half}, t + h / 2);
        s.x += h / 2 * s.v;
        return s;
    }

    VerletIntegrator()
        : Integrator({.name = "verlet",
                      .help = "Half a drift, a kick, half a drift. Symplectic, at one force evaluation a step.",
                      .color = {1, 0.2, 0.9},
                      .safe_color = {0, 0.45, 0.7},
                      .order = 2,
                      .order_with_velocity = 2,
                      .aliases = {"leapfrog", "position_verlet", "stormer_verlet"}}) {
        trace_once(*this);
    }
};

}  // namespace motes
