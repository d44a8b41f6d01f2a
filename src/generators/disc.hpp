#pragma once

#include "motes/generator.hpp"

namespace motes {

struct DiscGeneratorKeys {
    static constexpr About about{"disc", "Emits evenly within a disc."};

    Vec3 center = {0, 0, 0};
    Vec3 normal = {0, 1, 0};
    double radius = 1;
    double thickness = 0;
    double falloff = 0;
    MOTES_SHAPE_GENERATOR_KEYS;

    void describe(Table& table) {
        table.add(center, "center", "m", "Its middle.");
        table.direction(normal, "normal", "The direction that it faces.");
        table.add(radius, "radius", "m", "Its radius.", not_negative);
        table.add(thickness, "thickness", "m", "Along the normal.", not_negative);
        table.add(falloff, "falloff", "", "Density falls as distance to this power. 0 is even.", {-100, 1.9});
    }
};

struct DiscGenerator : Typed<BuiltInGenerator, DiscGeneratorKeys> {
    using Typed::Typed;
};

}  // namespace motes
