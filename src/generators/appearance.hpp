#pragma once

#include <cstdint>
#include <glm/vec4.hpp>

#include "motes/scene.hpp"

namespace motes {

/// How a generator's particles look through life; see appearance.glsl.
struct Appearance {
    glm::vec4 color;       ///< And its randomness.
    glm::vec4 dead_color;  ///< And its randomness.
    glm::vec4 fading;      ///< Opacity, dead opacity, fade-in, dead size.

    explicit Appearance(const Generator& generator);
    glm::vec3 color_of(std::uint32_t style, double age, double lifespan) const;
};

/// Of the particles with this generator index. An index past the list is that of Simulation::emit(), whose tints are
/// colours.
Appearance appearance_of(const System& system, std::size_t generator);

/// A colour from 0 to 1 as the low 24 bits of a particle's style.
std::uint32_t tint_of(const Vec3& color);

}  // namespace motes
