#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct DragKeys {
    static constexpr About about{"drag", "Resistance to motion: (linear + quadratic * speed) * velocity."};

    double linear = 0;
    double quadratic = 0;
    MOTES_FORCE_KEYS;

    void describe(Table& table) {
        table.add(linear, "linear", "N s/m", "Force for each unit of speed.", not_negative);
        table.add(quadratic, "quadratic", "N s^2/m^2", "Force for each unit of speed squared.", not_negative);
    }
    static ForceTraits traits() {
        return {.reads_position = false, .reads_time = false, .symmetric = true, .needs_mass = true};
    }
};

struct DragForceField : Typed<BuiltInForceField, DragKeys> {
    using Typed::Typed;
};

}  // namespace motes
