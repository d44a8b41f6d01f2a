#pragma once

#include "motes/scene.hpp"

/// A hardness that the user has left open follows `dt`, and yields to a number of substeps that is too low for it. Runs
/// that are compared must have the same, so they keep the scene's `dt` and differ only in substeps that are enough.
namespace motes {

bool particles_meet(const System& system);
/// The fewest that leave its forces as hard as they would be with `substeps` unset; 1 if that makes no difference.
std::size_t substeps_for_full_hardness(const System& system, double dt);
/// Whether the number that the user has set is below that.
bool is_softened(const System& system, double dt);

}  // namespace motes
