#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct AttractorKeys {
    static constexpr About about{"attractor", "An inverse-square pull toward a point, which the mouse can drag."};

    Vec3 position = {0, 0, 0};
    double strength = 1;
    double softening = 0;
    double min_distance = 0;
    double max_distance = forever;
    bool follow_pointer = false;
    MOTES_FORCE_KEYS;

    void describe(Table& table) {
        table.add(position, "position", "m", "Where it is.");
        table.add(strength, "strength", "m^3/s^2", "GM. Negative repels.");
        table.add(softening, "softening", "m", "Added to the distance in quadrature.", not_negative);
        table.add(min_distance, "min_distance", "m", "Nearer than this, the pull grows no more.", not_negative);
        table.add(max_distance, "max_distance", "m", "Farther than this, the pull fades no more.", {0, forever, true});
        table.group("pointer");
        table.add(follow_pointer, "follow_pointer", "", "It moves with the mouse pointer.");
    }
    void check() const {
        if (max_distance < min_distance)
            throw InputError("'max_distance' must not be below 'min_distance'", "max_distance");
    }
    ForceTraits traits() const {
        ForceTraits traits = conservative_field;
        traits.dissipates = follow_pointer;
        return traits;
    }
    Vec3 pivot() const { return position; }
    Handle handle() const {
        return {position, follow_pointer, strength < 0 ? Vec3(0.6, 0.85, 1) : Vec3(1, 0.82, 0.45)};
    }
    void set_handle(const Handle& handle) {
        position = handle.position;
        follow_pointer = handle.follows_pointer;
    }
};

struct AttractorForceField : Typed<BuiltInForceField, AttractorKeys> {
    using Typed::Typed;
    AttractorForceField(const Vec3& position, double strength)
        : Typed(Keys{.position = position, .strength = strength}) {}
};

}  // namespace motes
