#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct NbodyKeys {
    static constexpr About about{"nbody", "Mutual gravity between every pair of particles."};

    double g = 1;
    double softening = 0;
    MOTES_FORCE_KEYS;

    void describe(Table& table) {
        table.add(g, "g", "m^3/(kg s^2)", "The gravitational constant.");
        table.add(softening, "softening", "m", "Added to the distance in quadrature.", not_negative);
    }
    static ForceTraits traits() {
        return between_particles(
            {.reads_velocity = false, .reads_time = false, .has_potential = true, .dissipates = false});
    }
    /// In mutual_gravity.cpp; the formula is in shaders/physics/pairs.glsl.
    std::unique_ptr<Interaction> interaction(const System& system) const;
};

struct NbodyForceField : Typed<BuiltInForceField, NbodyKeys> {
    using Typed::Typed;
};

}  // namespace motes
