#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct ContactForceKeys {
    static constexpr About about{"contact", "Particles are balls of radius `size`, which bounce, rub and pile up."};

    double restitution = 0.5;
    double friction = 0;
    Optional<double> stiffness = {};
    MOTES_FORCE_KEYS;

    void describe(Table& table) {
        table.add(restitution, "restitution", "", "The share of the closing speed kept in a bounce.", fraction);
        table.add(friction, "friction", "", "The Coulomb coefficient, in sliding and at rest.", not_negative);
        table.add(stiffness, "stiffness", "N/m", "Force for each metre of overlap. Unset: hard enough.", positive);
    }
    ForceTraits traits() const;
    std::unique_ptr<Interaction> interaction(const System& system) const;
};

struct ContactForceField : Typed<BuiltInForceField, ContactForceKeys> {
    using Typed::Typed;
};

}  // namespace motes
