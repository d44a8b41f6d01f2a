#include "interactions/flock.hpp"

#include "interactions/interaction.hpp"

namespace motes {

std::unique_ptr<Interaction> FlockKeys::interaction(const System& /*system*/) const { return {}; }
ForceTraits FlockKeys::traits() const { return between_neighbours(per_mass(conservative_field)); }

}  // namespace motes
