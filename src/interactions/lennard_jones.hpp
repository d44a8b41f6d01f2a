#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct LennardJonesKeys {
    static constexpr About about{"lennard_jones",
                                 "Atoms: a potential 4 epsilon ((sigma / r)^12 - (sigma / r)^6) between pairs."};

    double epsilon = 1;
    double sigma = 1;
    Optional<double> cutoff = {};
    MOTES_FORCE_KEYS;

    void describe(Table& table) {
        table.add(epsilon, "epsilon", "J", "The depth of the well.", not_negative);
        table.add(sigma, "sigma", "m", "The distance at which the potential is 0.", positive);
        table.add(cutoff, "cutoff", "m", "Beyond it there is no force or potential. Unset: 2.5 sigma.", positive);
    }
    static ForceTraits traits() { return between_neighbours(per_mass(conservative_field)); }
    std::unique_ptr<Interaction> interaction(const System& system) const;
};

struct LennardJonesForceField : Typed<BuiltInForceField, LennardJonesKeys> {
    using Typed::Typed;
};

}  // namespace motes
