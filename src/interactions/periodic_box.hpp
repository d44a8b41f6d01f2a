#pragma once

#include "motes/scene.hpp"
#include "motes/topology.hpp"

namespace motes {

PeriodicBox periodic_box_of(const System& system);
/// Its sides. Throws InputError if they depend on the particles' sizes.
Vec3 periodic_sides_for_neighbours(const System& system);

/// Refuses a chain, cloth or jelly with a spring that would be shorter the other way round the box.
void check_wrapped_bodies(const System& system);

}  // namespace motes
