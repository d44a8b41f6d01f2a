#pragma once

#include "motes/shape.hpp"
#include "motes/topology.hpp"

namespace motes {

struct WrapKeys {
    static constexpr About about{"wrap", "A particle that leaves a box comes back on the opposite side."};

    Vec3 min = {-1, -1, -1};
    Vec3 max = {1, 1, 1};
    Vec3 axes = {1, 1, 1};
    bool use_size = false;

    void describe(Table& table) {
        table.add(min, "min", "m", "The lowest corner.");
        table.add(max, "max", "m", "The highest corner.");
        table.add(axes, "axes", "", "1 for each axis that wraps, 0 for one that does not.", fraction);
        table.add(use_size, "use_size", "", "A particle leaves only when its whole radius has.");
    }
    void check() const {
        for (int axis = 0; axis < 3; ++axis) {
            if (axes[axis] != 0 && max[axis] <= min[axis])
                throw InputError("'max' must be above 'min' on each axis that wraps", "max");
        }
    }
    PeriodicBox periodic_box() const {
        PeriodicBox box{max - min, Vec3(use_size ? 1 : 0)};
        for (int axis = 0; axis < 3; ++axis) {
            if (axes[axis] == 0) box.sides[axis] = box.use_size[axis] = 0;
        }
        return box;
    }
};

struct WrapConstraint : Typed<Constraint, WrapKeys> {
    using Typed::Typed;
};

}  // namespace motes
