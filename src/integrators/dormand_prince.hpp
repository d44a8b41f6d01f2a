#pragma once

#include "motes/integrator.hpp"

namespace motes {

/// J. Dormand and P. Prince, Journal of Computational and Applied Mathematics 6 (1980), 19. The gap between its two
/// results estimates the error, by which cpu/adaptive_step.cpp chooses each h.
struct DormandPrinceIntegrator : Integrator {
    struct Attempt {
        State fifth_order;
        State fourth_order;
    };

    static Attempt attempt(const State& s, double t, double h, const Acceleration& a) {
        const State k1 = slope(s, t, a);
        const State k2 = slope(s + h * (1.0 / 5 * k1), t + h / 5, a);
        const State k3 = slope(s + h * (3.0 / 40 * k1 + 9.0 / 40 * k2), t + 3 * h / 10, a);
        const State k4 = slope(s + h * (44.0 / 45 * k1 - 56.0 / 15 * k2 + 32.0 / 9 * k3), t + 4 * h / 5, a);
        const State k5 =
            slope(s + h * (19372.0 / 6561 * k1 - 25360.0 / 2187 * k2 + 64448.0 / 6561 * k3 - 212.0 / 729 * k4),
                  t + 8 * h / 9, a);
        const State k6 = slope(s + h * (9017.0 / 3168 * k1 - 355.0 / 33 * k2 + 46732.0 / 5247 * k3 + 49.0 / 176 * k4 -
                                        5103.0 / 18656 * k5),
                               t + h, a);
        const State fifth =
            s + h * (35.0 / 384 * k1 + 500.0 / 1113 * k3 + 125.0 / 192 * k4 - 2187.0 / 6784 * k5 + 11.0 / 84 * k6);
        const State k7 = slope(fifth, t + h, a);
        const State fourth = s + h * (5179.0 / 57600 * k1 + 7571.0 / 16695 * k3 + 393.0 / 640 * k4 -
                                      92097.0 / 339200 * k5 + 187.0 / 2100 * k6 + 1.0 / 40 * k7);
        return {fifth, fourth};
    }

    State step(State s, double t, double h, const Acceleration& a) const override {
        return attempt(s, t, h, a).fifth_order;
    }

    Tableau traced_tableau() const {
        return Integrator::traced_tableau(
            [](const State& s, double t, double h, const Acceleration& a) { return attempt(s, t, h, a).fourth_order; });
    }

    DormandPrinceIntegrator()
        : Integrator({.name = "rk45",
                      .help = "Dormand-Prince: divides each step as finely as the system's tolerance needs.",
                      .color = {1, 1, 1},
                      .safe_color = {1, 1, 1},
                      .order = 5,
                      .order_with_velocity = 5,
                      .method = Method::adaptive,
                      .aliases = {"dormand_prince", "dopri5", "ode45"}}) {
        trace_once(*this);
    }
};

}  // namespace motes
