#pragma once

#include "motes/integrator.hpp"

namespace motes {

/// Follows the slope at the end of the step, so the result stands on both sides of its equation:
///
///     next = s + h slope(next, t + h)
///
/// `step` solves that by repetition, which settles only where Euler's step would be stable too. A simulation instead
/// takes one step of Newton's method, which holds at any h: see cpu/implicit_solver.hpp.
/// D. Baraff and A. Witkin, Large Steps in Cloth Simulation, SIGGRAPH 1998.
struct ImplicitEulerIntegrator : Integrator {
    State step(State s, double t, double h, const Acceleration& a) const override {
        State next = s;
        for (int round = 0; round < 50; ++round) next = s + h * slope(next, t + h, a);
        return next;
    }

    /// Only explicit methods have one.
    static Tableau traced_tableau() { return {}; }

    ImplicitEulerIntegrator()
        : Integrator({.name = "implicit_euler",
                      .help = "Backward Euler, linearised once a step. Stable at any step, and loses energy.",
                      .color = {0.75, 0.6, 0.45},
                      .safe_color = {0.4, 0.25, 0.75},
                      .order = 1,
                      .order_with_velocity = 1,
                      .method = Method::implicit,
                      .aliases = {"backward_euler"}}) {
        trace_once(*this);
    }
};

}  // namespace motes
