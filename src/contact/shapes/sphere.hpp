#pragma once

#include "motes/shape.hpp"
#include "motes/solid.hpp"

namespace motes {

#define MOTES_SPHERE_KEYS    \
    Vec3 center = {0, 0, 0}; \
    double radius = 1

void describe_sphere(auto& keys, Table& table) {
    table.add(keys.center, "center", "m", "Its middle.");
    table.add(keys.radius, "radius", "m", "Its radius.", not_negative);
}

struct SphereShapeKeys {
    static constexpr About about{"sphere", "A solid ball."};

    MOTES_SPHERE_KEYS;
    MOTES_SHAPE_KEYS;

    void describe(Table& table) { describe_sphere(*this, table); }
    Solid solid() const {
        return {Solid::sphere, hollow, center, radius, rotation_by(rotation) * axes_along({0, 1, 0})};
    }
};

struct SphereColliderKeys {
    using ShapeKeys = SphereShapeKeys;
    static constexpr About about = ShapeKeys::about;

    MOTES_SPHERE_KEYS;
    MOTES_COLLIDER_KEYS;

    void describe(Table& table) { describe_sphere(*this, table); }
};

struct SphereShape : Typed<Shape, SphereShapeKeys> {
    using Typed::Typed;
};

struct SphereCollider : Typed<Collider, SphereColliderKeys> {
    using Typed::Typed;
};

}  // namespace motes
