#pragma once

#include "interactions/interaction.hpp"
#include "motes/scene.hpp"

/// Hooke springs between particles. A spring with a dead or unborn end does nothing.
namespace motes {

/// Of a `springs` force.
std::unique_ptr<Interaction> listed_springs(const Settings& force, const System& system);

/// The force of the springs in a chain, cloth or jelly, which is the generator at `index` in its system.
Force springs_of(const Generator& body, std::size_t index);

}  // namespace motes
