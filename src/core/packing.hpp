#pragma once

#include <glm/vec4.hpp>

#include "motes/scene.hpp"

/// Parts of a scene as the flat numbers that the formulas in shaders/physics read, on the CPU and the GPU alike.
namespace motes {

using Numbers = std::vector<double>;

/// A shape or collider in the one form that every kind shares; see shapes.glsl.
struct Solid {
    enum Kind { none = -1, plane, sphere, box, disc };
    Kind kind = none;
    Vec3 center{0};
    Vec3 axis{0};  ///< The normal, or half of a box's sides.
    double radius = 0;
    double half_thickness = 0;
};

Solid solid_of(const Settings& shape);

/// For collider_at() in contact.glsl.
inline constexpr std::size_t collider_numbers = 14;
Numbers pack_colliders(const std::vector<Collider>& colliders);

/// The arguments of force_weight() in shapes.glsl; empty if the force is neither scaled nor confined.
Numbers pack_weight(const ForceField& force);

/// How a generator's particles look through life; see appearance.glsl.
struct Appearance {
    glm::vec4 color;       ///< And its randomness.
    glm::vec4 dead_color;  ///< And its randomness.
    glm::vec4 fading;      ///< Opacity, dead opacity, fade-in, dead size.

    explicit Appearance(const Generator& generator);
    glm::vec3 color_of(std::uint32_t style, double age, double lifespan) const;
};

}  // namespace motes
