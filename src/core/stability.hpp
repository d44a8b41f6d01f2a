#pragma once

#include "motes/scene.hpp"

namespace motes {

/// The fastest motion in a system, as x'' = -omega_squared x - damping x'.
struct Stiffness {
    double omega_squared = 0;
    double damping = 0;
};

/// An upper bound from the system's springs, and from its local forces where its first particles are born. Mutual
/// gravity and coupled callbacks are left out.
Stiffness estimate_stiffness(const System& system);

/// The longest step at which that motion stays bounded: infinite if there is no limit, 0 if it grows at any step.
double stable_step(const Integrator& integrator, const Stiffness& stiffness);

/// What `substeps = "auto"` stands for.
std::size_t automatic_substeps(const System& system, double dt);

}  // namespace motes
