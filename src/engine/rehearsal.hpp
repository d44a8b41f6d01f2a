#pragma once

#include "motes/scene.hpp"

namespace motes {

/// Whether the parts that bring their own stiffness shake apart in a trial run: their springs grow twice as long as
/// they ever truly do.
/// Unset if the trial would take too long to tell. It leaves out coupled forces and those of users.
std::optional<bool> shakes_apart(const Scene& scene, System system, double steps, std::size_t substeps);

}  // namespace motes
