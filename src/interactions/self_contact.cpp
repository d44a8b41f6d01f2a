#include "interactions/self_contact.hpp"

#include <algorithm>

namespace motes {

bool has_self_contact(const System& system) {
    return std::ranges::any_of(system.generators, [](const Generator& generator) {
        return generator.schema().find("self_contact") != nullptr && generator.flag("self_contact");
    });
}

std::unique_ptr<Interaction> self_contact_of(const System& /*system*/) { return {}; }

}  // namespace motes
