#pragma once

#include "motes/shape.hpp"

namespace motes {

struct SpeedLimitKeys {
    static constexpr About about{"speed_limit", "Caps each particle's speed, then raises it to a floor."};

    double max_speed = forever;
    double min_speed = 0;
    bool scale_by_size = false;

    void describe(Table& table) {
        table.add(max_speed, "max_speed", "m/s", "The cap.", {0, forever});
        table.add(min_speed, "min_speed", "m/s", "The floor.", not_negative);
        table.add(scale_by_size, "scale_by_size", "", "Multiply the cap by the particle's size.");
    }
};

struct SpeedLimitConstraint : Typed<Constraint, SpeedLimitKeys> {
    using Typed::Typed;
};

}  // namespace motes
