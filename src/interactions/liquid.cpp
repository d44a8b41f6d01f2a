#include "interactions/liquid.hpp"

#include "interactions/interaction.hpp"

namespace motes {

std::unique_ptr<Interaction> LiquidKeys::interaction(const System& /*system*/) const { return {}; }
ForceTraits LiquidKeys::traits() const { return between_neighbours(per_mass(conservative_field)); }
std::pair<double, double> LiquidKeys::mass_and_size() const { return {}; }

}  // namespace motes
