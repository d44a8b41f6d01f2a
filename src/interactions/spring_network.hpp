#pragma once

#include "interactions/interaction.hpp"
#include "motes/scene.hpp"

/// Hooke springs between particles. A spring with a dead or unborn end does nothing.
namespace motes {

/// The force of the springs in a chain, cloth or jelly, which is the generator at `index` in its system.
Force springs_of(const Lattice& body, std::size_t index);

}  // namespace motes
