#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct FlockKeys {
    static constexpr About about{"flock", "Birds steer toward their neighbours, along with them, and clear of them."};

    double radius = 1;
    double cohesion = 1;
    double alignment = 1;
    Optional<double> separation = {};
    MOTES_FORCE_KEYS;

    void describe(Table& table) {
        table.add(radius, "radius", "m", "How far a bird sees.", positive);
        table.add(cohesion, "cohesion", "1/s^2", "Times the way to its neighbours' centre.", not_negative);
        table.add(alignment, "alignment", "1/s", "Times their mean velocity less its own.", not_negative);
        table.add(separation, "separation", "m/s^2",
                  "The push from a neighbour at no distance. It falls at least as fast as cohesion grows. "
                  "Unset: cohesion * radius / 4.",
                  not_negative);
    }
    ForceTraits traits() const;
    std::unique_ptr<Interaction> interaction(const System& system) const;
};

struct FlockForceField : Typed<BuiltInForceField, FlockKeys> {
    using Typed::Typed;
};

}  // namespace motes
