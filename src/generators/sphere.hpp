#pragma once

#include "motes/generator.hpp"

namespace motes {

struct SphereGeneratorKeys {
    static constexpr About about{"sphere", "Emits evenly within a ball."};

    Vec3 center = {0, 0, 0};
    double radius = 1;
    double falloff = 0;
    MOTES_SHAPE_GENERATOR_KEYS;

    void describe(Table& table) {
        table.add(center, "center", "m", "Its middle.");
        table.add(radius, "radius", "m", "Its radius.", not_negative);
        table.add(falloff, "falloff", "", "Density falls as distance to this power. 0 is even.", {-100, 2.9});
    }
};

struct SphereGenerator : Typed<BuiltInGenerator, SphereGeneratorKeys> {
    using Typed::Typed;
};

}  // namespace motes
