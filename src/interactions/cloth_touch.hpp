#pragma once

#include <optional>

#include "interactions/cloth_obstacles.hpp"
#include "interactions/nearest_points.hpp"

/// Whether two features touch in the course of a substep.
namespace motes {

/// Two features that may meet.
struct Encounter {
    enum Kind { point_and_triangle, two_edges, point_and_surface };
    Kind kind;
    std::array<std::uint32_t, 4> nodes;
    Vec3 shift;     ///< Of the second, through the periodic box.
    double wanted;  ///< The distance that they should keep, in m.
    double least;   ///< The distance that they must keep.
    double friction;
    const Obstacle* obstacle = nullptr;  ///< If one of them is.
    double core = 0;                     ///< Is taken off the distance, in m.
};

/// A bound on the motion of one place relative to another. Their nodes move them by these weights.
struct Touch {
    std::array<std::uint32_t, 4> nodes;
    FourWeights weights;
    Vec3 normal;
    double least_move;  ///< Along the normal, in m.
    double friction;
    double push = 0;  ///< What it has taken so far: the impulse times the substep, in kg m.
    Vec3 rub{0};      ///< The same, across the normal.
};

/// Where they first come within this multiple of the distance that they should keep, if they do.
std::optional<Touch> find_touch(const Encounter& encounter, std::span<const Node> nodes, double margin);
/// Where they first come closer than they must stay, if they do. Otherwise they have not passed through each other.
std::optional<Touch> find_breach(const Encounter& encounter, std::span<const Node> nodes);

/// Between the features of an encounter of this kind, at these points.
double distance_between(Encounter::Kind kind, const FourPoints& points);

}  // namespace motes
