#include "interactions/pair.hpp"

#include "interactions/interaction.hpp"

namespace motes {

std::unique_ptr<Interaction> PairKeys::interaction(const System& /*system*/) const { return {}; }
void PairKeys::check() const {}

}  // namespace motes
