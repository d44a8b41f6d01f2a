#pragma once

#include "motes/generator.hpp"

namespace motes {

struct BoxGeneratorKeys {
    static constexpr About about{"box", "Emits evenly within a box."};

    Vec3 min = {-1, -1, -1};
    Vec3 max = {1, 1, 1};
    MOTES_SHAPE_GENERATOR_KEYS;

    void describe(Table& table) {
        table.add(min, "min", "m", "The lowest corner.");
        table.add(max, "max", "m", "The highest corner.");
    }
    void check() const { check_corners(min, max); }
};

struct BoxGenerator : Typed<BuiltInGenerator, BoxGeneratorKeys> {
    using Typed::Typed;
};

}  // namespace motes
