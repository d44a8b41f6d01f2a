#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct FormulaKeys {
    static constexpr About about{.name = "formula",
                                 .help = "An acceleration that you type, from x y z vx vy vz t mass age size.",
                                 .typed_formulas = true};

    std::array<std::string, 3> acceleration = {"0", "0", "0"};
    NamedNumbers parameters = {};
    std::string potential = {};
    MOTES_FORCE_KEYS;

    void describe(Table& table) {
        table.add(acceleration, "acceleration", "m/s^2", "One expression for each axis.");
        table.add(parameters, "parameters", "", "Named numbers that the expressions can use.");
        table.add(potential, "potential", "J/kg", "Potential energy per unit mass, if there is one.");
    }
    void check() const;
    ForceTraits traits() const;
};

struct FormulaForceField : Typed<BuiltInForceField, FormulaKeys> {
    using Typed::Typed;
};

}  // namespace motes
