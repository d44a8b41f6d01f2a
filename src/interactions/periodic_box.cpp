#include "interactions/periodic_box.hpp"

#include <fmt/format.h>

#include <cmath>

#include "generators/bodies.hpp"
#include "model/part_type.hpp"

namespace motes {

Vec3 PeriodicBox::shortest(Vec3 gap, double sizes) const {
    for (int axis = 0; axis < 3; ++axis) {
        if (sides[axis] > 0) gap[axis] = std::remainder(gap[axis], sides[axis] + use_size[axis] * sizes);
    }
    return gap;
}

PeriodicBox periodic_box_of(const System& system) {
    PeriodicBox box;
    for (const Constraint& constraint : system.constraints) {
        if (!constraint.part_type().periodic_box) continue;
        const auto [sides, use_size] = constraint.part_type().periodic_box(constraint);
        for (int axis = 0; axis < 3; ++axis) {
            if (sides[axis] == 0 || (box.sides[axis] > 0 && box.sides[axis] <= sides[axis])) continue;
            box.sides[axis] = sides[axis];
            box.use_size[axis] = use_size[axis];
        }
    }
    return box;
}

Vec3 periodic_sides_for_neighbours(const System& system) {
    const PeriodicBox box = periodic_box_of(system);
    if (box.use_size != Vec3(0))
        throw InputError("particles that meet need one periodic box for all: turn off 'use_size' in 'wrap'",
                         "use_size");
    return box.sides;
}

void check_wrapped_bodies(const System& system) {
    const Vec3 sides = periodic_box_of(system).sides;
    for (const Generator& body : system.generators) {
        for (int axis = 0; axis < 3 && body.is_body(); ++axis) {
            if (sides[axis] == 0 || 2 * spring_reach(body)[axis] < sides[axis]) continue;
            throw InputError(
                fmt::format("a spring of the {} spans half of the box that 'wrap' makes on {}, so it would pull "
                            "through the wall; raise 'resolution' or widen the box",
                            body.type(), "xyz"[axis]),
                "resolution");
        }
    }
}

}  // namespace motes
