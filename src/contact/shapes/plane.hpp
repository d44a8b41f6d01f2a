#pragma once

#include "motes/shape.hpp"
#include "motes/solid.hpp"

namespace motes {

#define MOTES_PLANE_KEYS    \
    Vec3 point = {0, 0, 0}; \
    Vec3 normal = {0, 1, 0}

void describe_plane(auto& keys, Table& table) {
    table.add(keys.point, "point", "m", "A point on the plane.");
    table.direction(keys.normal, "normal", "The direction that it faces.");
}

struct PlaneShapeKeys {
    static constexpr About about{"plane", "A plane, and all that lies behind it."};

    MOTES_PLANE_KEYS;
    MOTES_SHAPE_KEYS;

    void describe(Table& table) { describe_plane(*this, table); }
    Solid solid() const {
        const Vec3 outward = rotation_by(rotation) * axes_along(normal)[0] * (hollow ? -1.0 : 1.0);
        Solid plane = half_space(outward, glm::dot(outward, point));
        plane.center = point;
        return plane;
    }
};

struct PlaneColliderKeys {
    using ShapeKeys = PlaneShapeKeys;
    static constexpr About about = ShapeKeys::about;

    MOTES_PLANE_KEYS;
    MOTES_COLLIDER_KEYS;

    void describe(Table& table) { describe_plane(*this, table); }
};

struct PlaneShape : Typed<Shape, PlaneShapeKeys> {
    using Typed::Typed;
};

struct PlaneCollider : Typed<Collider, PlaneColliderKeys> {
    using Typed::Typed;
};

}  // namespace motes
