#pragma once

#include "motes/generator.hpp"

namespace motes {

struct HoseKeys {
    static constexpr About about{"hose", "Emits from a point."};

    Vec3 position = {0, 0, 0};
    double position_randomness = 0;
    MOTES_RANDOM_GENERATOR_KEYS;

    void describe(Table& table) {
        table.add(position, "position", "m", "Its middle.");
        table.add(position_randomness, "position_randomness", "m", "Plus or minus, on each axis.", not_negative);
    }
};

struct HoseGenerator : Typed<BuiltInGenerator, HoseKeys> {
    using Typed::Typed;
};

}  // namespace motes
