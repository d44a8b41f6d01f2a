#include "interactions/spring_network.hpp"

namespace motes {

std::unique_ptr<Interaction> SpringsKeys::interaction(const System& system) const {
    return listed_springs(SpringsForceField(*this), system);
}

}  // namespace motes
