#pragma once

#include "interactions/interaction.hpp"
#include "motes/scene.hpp"

namespace motes {

/// Of an `nbody` force: every pair, once.
std::unique_ptr<Interaction> mutual_gravity(const Settings& force, const System& system);

}  // namespace motes
