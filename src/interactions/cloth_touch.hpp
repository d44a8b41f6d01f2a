#pragma once

#include <optional>

#include "interactions/cloth_geometry.hpp"
#include "interactions/cloth_obstacles.hpp"

/// Whether two features touch in the course of a substep.
namespace motes::cloth {

/// Two features that may meet.
struct Encounter {
    enum Kind { point_and_triangle, two_edges, point_and_surface };
    Kind kind;
    std::array<std::uint32_t, 4> nodes;
    Vec3 shift;       ///< Of the second, through the periodic box.
    double wanted;    ///< The distance that they should keep, in m.
    double touching;  ///< Within this one they count as touching.
    double least;     ///< This one they must keep.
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

/// Follows an encounter through the substep.
class Approach {
public:
    Approach(const Encounter& encounter, std::span<const Node> nodes);

    double first_distance() const { return start_.distance; }
    std::optional<Touch> touch() const;
    /// Set if they come closer than they must stay. Otherwise they have not passed through each other.
    std::optional<Touch> breach() const;

private:
    /// The features at a moment.
    struct Gap {
        double time;  ///< As a share of the substep.
        double distance;
        Vec3 normal;  ///< Toward the first; 0 if they coincide.
        FourWeights weights;
    };

    bool is_of_first(std::size_t i) const { return i == 0 || (i == 1 && encounter_.kind == Encounter::two_edges); }
    Gap gap_at(double time) const;
    Gap gap_from_solid(double time, const Vec3& point, const FourWeights& weights) const;
    double closing_across(const Gap& gap) const;
    std::optional<Gap> first_within(double near) const;
    double squareness_of(const Gap& gap) const;
    Touch touch_at(const Gap& gap) const;

    const Encounter& encounter_;
    FourPoints from_;
    FourPoints moves_;
    Gap start_;
};

/// Between the features of an encounter of this kind, at these points.
double distance_between(Encounter::Kind kind, const FourPoints& points);

}  // namespace motes::cloth
