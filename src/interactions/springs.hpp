#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct SpringsKeys {
    static constexpr About about{
        .name = "springs", .help = "Hooke springs between pairs of particles.", .links_particles = true};

    ListOf<Pair> pairs = {};
    double stiffness = 1;
    double damping = 0;
    Optional<double> rest_length = {};
    MOTES_FORCE_KEYS;

    void describe(Table& table) {
        table.add(pairs, "pairs", "", "The ids at the two ends of each spring.", particle_range);
        table.add(stiffness, "stiffness", "N/m", "Force for each metre of stretch.", not_negative);
        table.add(damping, "damping", "N s/m", "Force for each unit of speed.", not_negative);
        table.add(rest_length, "rest_length", "m", "Unset: the distance between the places of birth.", not_negative);
    }
    void check() const {
        const auto ends = pairs.numbers();
        for (std::size_t i = 0; i < ends.size(); i += 2) {
            if (ends[i] == ends[i + 1]) throw InputError("'pairs' joins a particle to itself", "pairs");
        }
    }
    ForceTraits traits() const { return between_particles(spring_traits(damping)); }
    /// In spring_network.cpp; the formula is in shaders/physics/pairs.glsl.
    std::unique_ptr<Interaction> interaction(const System& system) const;
};

struct SpringsForceField : Typed<BuiltInForceField, SpringsKeys> {
    using Typed::Typed;
};

}  // namespace motes
