#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct RadialKeys {
    static constexpr About about{"radial", "A pull toward a centre, of magnitude times distance to a power."};

    double magnitude = 1;
    Vec3 center = {0, 0, 0};
    double power = 1;
    MOTES_FORCE_KEYS;

    void describe(Table& table) {
        table.add(magnitude, "magnitude", "N", "The pull at 1 m. Negative pushes away.");
        table.add(center, "center", "m", "Its middle.");
        table.add(power, "power", "", "1 is a spring, 0 a constant pull, -2 an inverse square.", {-16, 16});
    }
    static ForceTraits traits() { return per_mass(conservative_field); }
    Vec3 pivot() const { return center; }
};

struct RadialForceField : Typed<BuiltInForceField, RadialKeys> {
    using Typed::Typed;
    explicit RadialForceField(double magnitude, double power = 1)
        : Typed(Keys{.magnitude = magnitude, .power = power}) {}
};

}  // namespace motes
