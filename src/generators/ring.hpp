#pragma once

#include "motes/generator.hpp"

namespace motes {

struct RingKeys {
    static constexpr About about{"ring", "Emits from a flat circle that can grow, and draws the ground under it."};

    Vec3 position = {0, 0, 0};
    double radius = 1;
    double growth = 0;
    double position_randomness = 0;
    double ground = 10;
    MOTES_RANDOM_GENERATOR_KEYS;

    void describe(Table& table) {
        table.add(position, "position", "m", "Its middle.");
        table.add(radius, "radius", "m", "At time 0.", not_negative);
        table.add(growth, "growth", "m/s", "Of the radius.");
        table.add(position_randomness, "position_randomness", "m", "The width of the horizontal scatter.",
                  not_negative);
        table.group("ground", {.keeps_particles = true});
        table.add(ground, "ground", "m", "Half the side of the ground; 0 for none.", not_negative);
    }
    /// It keeps its density as it grows.
    double course_factor(double time) const { return 2 * (radius + growth * time); }
    Ground ground_square() const { return {position, ground}; }
};

struct RingGenerator : Typed<BuiltInGenerator, RingKeys> {
    using Typed::Typed;
};

}  // namespace motes
