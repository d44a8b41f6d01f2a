#pragma once

#include "motes/generator.hpp"

namespace motes {

struct PlaneGeneratorKeys {
    static constexpr About about{"plane", "Emits evenly from a square."};

    Vec3 point = {0, 0, 0};
    Vec3 normal = {0, 1, 0};
    double extent = 1;
    MOTES_SHAPE_GENERATOR_KEYS;

    void describe(Table& table) {
        table.add(point, "point", "m", "A point on the plane.");
        table.direction(normal, "normal", "The direction that it faces.");
        table.add(extent, "extent", "m", "Half the side of the square.", not_negative);
    }
};

struct PlaneGenerator : Typed<BuiltInGenerator, PlaneGeneratorKeys> {
    using Typed::Typed;
};

}  // namespace motes
