#pragma once

#include "interactions/demand.hpp"
#include "motes/scene.hpp"

/// What a system's Stiffness means for its integrator's step.
namespace motes {

/// What `substeps = "auto"` stands for.
std::size_t automatic_substeps(const System& system, double dt);
/// What an unset `substeps` stands for: 1, unless the parts that bring their own stiffness would then blow up.
std::size_t default_substeps(const Scene& scene, const System& system);
/// A number that the user has set, or else one of those two.
std::size_t least_substeps(const Scene& scene, const System& system);
/// What the forces between neighbours need, unless the user has set a number; otherwise 1. Throws InputError if that is
/// past the limit.
std::size_t demanded_substeps(const System& system, const Outlook& outlook);

/// The longest substep at which the fastest motion stays bounded, however the springs come to lie: infinite if there
/// is no limit or none is known, and 0 if it grows at any step.
double stable_step(const System& system, double dt);
/// Whether the integrator's error at least doubles some motion of the starting system within the scene's duration.
bool is_unstable(const Scene& scene, const System& system, std::size_t substeps);

/// The stable step and how the scene's stands to it, in a line; empty if there is no limit.
std::string describe_stability(const Scene& scene, const System& system, std::size_t substeps);
/// What a stable step of 0 means.
std::string describe_no_stable_step(const Integrator& integrator);

}  // namespace motes
