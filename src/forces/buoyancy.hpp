#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct BuoyancyKeys {
    static constexpr About about{"buoyancy", "The weight of the fluid that a ball of the particle's size displaces."};

    double density = 1;
    Vec3 gravity = {0, -9.81, 0};
    MOTES_FORCE_KEYS;

    void describe(Table& table) {
        table.add(density, "density", "kg/m^3", "Of the fluid.", not_negative);
        table.add(gravity, "gravity", "m/s^2", "That acts on the fluid.");
    }
    static ForceTraits traits() { return per_mass(uniform_field); }
};

struct BuoyancyForceField : Typed<BuiltInForceField, BuoyancyKeys> {
    using Typed::Typed;
};

}  // namespace motes
