#include "interactions/mutual_gravity.hpp"

namespace motes {

std::unique_ptr<Interaction> NbodyKeys::interaction(const System& system) const {
    return mutual_gravity(NbodyForceField(*this), system);
}

}  // namespace motes
