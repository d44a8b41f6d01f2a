#pragma once

#include "motes/integrator.hpp"

namespace motes {

/// H. Yoshida, Physics Letters A 150 (1990), 262; E. Forest and R. Ruth, Physica D 43 (1990), 105.
struct YoshidaIntegrator : Integrator {
    State step(State s, double t, double h, const Acceleration& a) const override {
        const double cube_root_of_2 = 1.2599210498948732;  // libraries differ in the last bit of cbrt
        const double w1 = 1 / (2 - cube_root_of_2);
        const double w0 = 1 - 2 * w1;
        const auto drift = [&](double share) {
            s.x += share * h * s.v;
            t += share * h;
        };
        const auto kick = [&](double share) { s.v += share * h * a(s, t); };

        drift(w1 / 2);
        kick(w1);
        drift((w1 + w0) / 2);
        kick(w0);
        drift((w0 + w1) / 2);
        kick(w1);
        drift(w1 / 2);
        return s;
    }

    YoshidaIntegrator()
        : Integrator({.name = "yoshida4",
                      .help = "Three Verlet steps, one of them backwards. Symplectic.",
                      .color = {0.62, 0.45, 1},
                      .safe_color = {0.9, 0.62, 0},
                      .order = 4,
                      .order_with_velocity = 1,
                      .aliases = {"yoshida", "forest_ruth"}}) {
        trace_once(*this);
    }
};

}  // namespace motes
