#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct ConstantKeys {
    static constexpr About about{"constant", "The same force on every particle, so heavy ones respond less."};

    Vec3 force = {0, 0, 0};
    MOTES_FORCE_KEYS;

    void describe(Table& table) { table.add(force, "force", "N", "The force."); }
    static ForceTraits traits() { return per_mass(uniform_field); }
};

struct ConstantForceField : Typed<BuiltInForceField, ConstantKeys> {
    using Typed::Typed;
    explicit ConstantForceField(const Vec3& force) : Typed(Keys{.force = force}) {}
};

}  // namespace motes
