#pragma once

#include <span>

#include "contact/solid.hpp"

/// Where boxes and discs meet other solids.
namespace motes {

/// Moves flat faces that nearly share a plane into it. The places of tilted tiles cannot be typed exactly, and the
/// least step between two would be a wall.
void make_flush(std::span<Solid> solids);

/// For the Collider of colliders.glsl.
struct Seams {
    double grain = 0;
    double extent = 0;

    /// `epsilon` is that of the precision in use.
    Seams(std::span<const Solid> solids, double epsilon);
};

}  // namespace motes
