#pragma once

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <vector>

#include "motes/vec3.hpp"

namespace motes {

/// A shape or collider in the one form that every kind shares; see shapes.glsl.
struct Solid {
    enum Kind { none = -1, plane, sphere, box, disc };
    Kind kind = none;
    bool hollow = false;  ///< Solid and space change places.
    Vec3 center{0};
    double radius = 0;
    glm::dmat3 axes{1};  ///< Its own, right-handed. The first is the normal of a plane or disc.
    Vec3 low{0};         ///< Its flat faces, along those axes from the origin.
    Vec3 high{0};

    Vec3 half() const { return high / 2.0 - low / 2.0; }
    bool has_edges() const { return !hollow && (kind == box || kind == disc); }
    /// Itself, or for a container each smooth piece of its inside, since a particle in a corner touches several.
    std::vector<Solid> walls() const;
};

/// All that lies behind the plane at `level` along the unit normal.
Solid half_space(const Vec3& normal, double level);

/// Turns by these degrees about x, then y, then z. Right angles are exact.
glm::dmat3 rotation_by(const Vec3& degrees);

/// Axes of which the first is along `direction`.
glm::dmat3 axes_along(const Vec3& direction);

}  // namespace motes
