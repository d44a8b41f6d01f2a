#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct RestShapeKeys {
    static constexpr About about{"rest_shape", "A spring from each particle to its place of birth."};

    double stiffness = 1;
    double damping = 0;
    MOTES_FORCE_KEYS;

    void describe(Table& table) {
        table.add(stiffness, "stiffness", "N/m", "Force for each metre of stretch.", not_negative);
        table.add(damping, "damping", "N s/m", "Force for each unit of speed.", not_negative);
    }
    ForceTraits traits() const { return spring_traits(damping); }
};

struct RestShapeForceField : Typed<BuiltInForceField, RestShapeKeys> {
    using Typed::Typed;
};

}  // namespace motes
