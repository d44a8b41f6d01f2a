#pragma once

#include "motes/shape.hpp"
#include "motes/solid.hpp"

namespace motes {

#define MOTES_BOX_KEYS       \
    Vec3 min = {-1, -1, -1}; \
    Vec3 max = {1, 1, 1}

void describe_box(auto& keys, Table& table) {
    table.add(keys.min, "min", "m", "The lowest corner.");
    table.add(keys.max, "max", "m", "The highest corner.");
}

struct BoxShapeKeys {
    static constexpr About about{"box", "A solid box."};

    MOTES_BOX_KEYS;
    MOTES_SHAPE_KEYS;

    void describe(Table& table) { describe_box(*this, table); }
    void check() const { check_corners(min, max); }
    Solid solid() const {
        const glm::dmat3 axes = rotation_by(rotation);
        const Vec3 center = min / 2.0 + max / 2.0;
        const Vec3 shift = center * axes - center;
        return {Solid::box, hollow, center, 0, axes, min + shift, max + shift};
    }
};

struct BoxColliderKeys {
    using ShapeKeys = BoxShapeKeys;
    static constexpr About about = ShapeKeys::about;

    MOTES_BOX_KEYS;
    MOTES_COLLIDER_KEYS;

    void describe(Table& table) { describe_box(*this, table); }
};

struct BoxShape : Typed<Shape, BoxShapeKeys> {
    using Typed::Typed;
};

struct BoxCollider : Typed<Collider, BoxColliderKeys> {
    using Typed::Typed;
};

}  // namespace motes
