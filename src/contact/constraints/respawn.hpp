#pragma once

#include "motes/shape.hpp"

namespace motes {

struct RespawnKeys {
    static constexpr About about{"respawn", "A particle that leaves a box starts again at a random place in another."};

    Vec3 min = {-1, -1, -1};
    Vec3 max = {1, 1, 1};
    Vec3 start_min = {0, 0, 0};
    Vec3 start_max = {0, 0, 0};
    Vec3 velocity = {0, 0, 0};
    bool use_size = false;

    void describe(Table& table) {
        table.add(min, "min", "m", "The lowest corner.");
        table.add(max, "max", "m", "The highest corner.");
        table.add(start_min, "start_min", "m", "The lowest corner of where it starts again.");
        table.add(start_max, "start_max", "m", "The highest corner of where it starts again.");
        table.add(velocity, "velocity", "m/s", "Its velocity there.");
        table.add(use_size, "use_size", "", "A particle leaves only when its whole radius has.");
    }
    void check() const {
        check_corners(min, max);
        check_corners(start_min, start_max, "start_");
    }
};

struct RespawnConstraint : Typed<Constraint, RespawnKeys> {
    using Typed::Typed;
};

}  // namespace motes
