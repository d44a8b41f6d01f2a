#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct PairKeys {
    static constexpr About about{"pair", "A potential between pairs that you type, from r m1 m2 q1 q2."};

    std::string potential = "0";
    double cutoff = forever;
    NamedNumbers parameters = {};
    MOTES_FORCE_KEYS;

    void describe(Table& table) {
        table.add(potential, "potential", "J", "The energy of a pair at the distance r. The force is minus its slope.");
        table.add(cutoff, "cutoff", "m", "Beyond it there is no force or potential.", {0, forever, true});
        table.add(parameters, "parameters", "", "Named numbers that the potential can use.");
    }
    void check() const;
    static ForceTraits traits() { return between_neighbours(per_mass(conservative_field)); }
    std::unique_ptr<Interaction> interaction(const System& system) const;
};

struct PairForceField : Typed<BuiltInForceField, PairKeys> {
    using Typed::Typed;
};

}  // namespace motes
