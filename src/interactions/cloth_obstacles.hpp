#pragma once

#include "interactions/cloth_sheet.hpp"
#include "motes/scene.hpp"
#include "motes/solid.hpp"

namespace motes::cloth {

/// A piece of a collider. Its surface meets a cloth's particles, an edge its edges, and a corner its triangles.
struct Obstacle {
    enum Kind { surface, edge, corner };
    Kind kind;
    std::array<std::uint32_t, 2> ends;  ///< Two nodes for an edge; otherwise one, twice.
    double rounding;                    ///< It reaches this far from them, in m.
    Solid solid;
    ContactKeys keys;

    /// Whether it can reach between particles that are clear of it.
    bool bulges() const { return !solid.hollow && solid.kind != Solid::plane; }
};

/// Those of the system's colliders, with curved edges cut into pieces that stray by about `tolerance`. Appends their
/// nodes.
std::vector<Obstacle> obstacles_of(const System& system, double tolerance, std::vector<Node>& nodes);

struct Clearance {
    double gap;   ///< Negative inside the solid.
    Vec3 normal;  ///< Out of it.
};
Clearance clearance_of(const Solid& solid, const Vec3& point);

}  // namespace motes::cloth
