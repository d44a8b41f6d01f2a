#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct GravityKeys {
    static constexpr About about{"gravity", "The same acceleration for every particle."};

    Vec3 acceleration = {0, -9.81, 0};
    MOTES_FORCE_KEYS;

    void describe(Table& table) { table.add(acceleration, "acceleration", "m/s^2", "The acceleration."); }
    static ForceTraits traits() { return uniform_field; }
};

struct GravityForceField : Typed<BuiltInForceField, GravityKeys> {
    using Typed::Typed;
    explicit GravityForceField(const Vec3& acceleration) : Typed(Keys{.acceleration = acceleration}) {}
};

}  // namespace motes
