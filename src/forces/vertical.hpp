#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct VerticalKeys {
    static constexpr About about{"vertical", "A spring toward the plane y = 0."};

    double magnitude = 1;
    MOTES_FORCE_KEYS;

    void describe(Table& table) { table.add(magnitude, "magnitude", "N/m", "The pull at 1 m."); }
    static ForceTraits traits() { return per_mass(conservative_field); }
};

struct VerticalForceField : Typed<BuiltInForceField, VerticalKeys> {
    using Typed::Typed;
    explicit VerticalForceField(double magnitude) : Typed(Keys{.magnitude = magnitude}) {}
};

}  // namespace motes
