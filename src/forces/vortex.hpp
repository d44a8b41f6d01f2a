#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct VortexKeys {
    static constexpr About about{"vortex", "A push around an axis, fading as 1 / distance outside its core."};

    Vec3 center = {0, 0, 0};
    Vec3 axis = {0, 1, 0};
    double strength = 1;
    double pull = 0;
    double radius = 1;
    MOTES_FORCE_KEYS;

    void describe(Table& table) {
        table.add(center, "center", "m", "Its middle.");
        table.direction(axis, "axis", "It turns anticlockwise about this.");
        table.add(strength, "strength", "m^2/s^2", "Of the push around the axis.");
        table.add(pull, "pull", "m^2/s^2", "Of the pull toward the axis.");
        table.add(radius, "radius", "m", "Of the core.", not_negative);
    }
    static ForceTraits traits() { return {.reads_velocity = false, .reads_time = false}; }
};

struct VortexForceField : Typed<BuiltInForceField, VortexKeys> {
    using Typed::Typed;
};

}  // namespace motes
