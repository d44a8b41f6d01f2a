#pragma once

#include "motes/shape.hpp"
#include "motes/solid.hpp"

namespace motes {

#define MOTES_DISC_KEYS      \
    Vec3 center = {0, 0, 0}; \
    Vec3 normal = {0, 1, 0}; \
    double radius = 1;       \
    double thickness = 0

void describe_disc(auto& keys, Table& table) {
    table.add(keys.center, "center", "m", "Its middle.");
    table.direction(keys.normal, "normal", "The direction that it faces.");
    table.add(keys.radius, "radius", "m", "Its radius.", not_negative);
    table.add(keys.thickness, "thickness", "m", "Along the normal.", not_negative);
}

struct DiscShapeKeys {
    static constexpr About about{"disc", "A flat disc, or a cylinder if it has thickness."};

    MOTES_DISC_KEYS;
    MOTES_SHAPE_KEYS;

    void describe(Table& table) { describe_disc(*this, table); }
    Solid solid() const {
        const glm::dmat3 axes = rotation_by(rotation) * axes_along(normal);
        const double level = glm::dot(center, axes[0]);
        return {
            Solid::disc, hollow, center, radius, axes, {level - thickness / 2, 0, 0}, {level + thickness / 2, 0, 0}};
    }
};

struct DiscColliderKeys {
    using ShapeKeys = DiscShapeKeys;
    static constexpr About about = ShapeKeys::about;

    MOTES_DISC_KEYS;
    MOTES_COLLIDER_KEYS;

    void describe(Table& table) { describe_disc(*this, table); }
};

struct DiscShape : Typed<Shape, DiscShapeKeys> {
    using Typed::Typed;
};

struct DiscCollider : Typed<Collider, DiscColliderKeys> {
    using Typed::Typed;
};

}  // namespace motes
