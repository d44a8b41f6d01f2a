#include "interactions/cloth_touch.hpp"

namespace motes {
namespace {

/// Features that are too close part by this share of what is wanted in a substep, at most.
constexpr double fastest_recovery = 0.02;
/// After so many advances, features count as touching.
constexpr int most_advances = 200;

/// Two features at a moment.
struct Gap {
    double time;  ///< As a share of the substep.
    double distance;
    Vec3 normal;  ///< Toward the first; 0 if they coincide.
    FourWeights weights;
};

FourWeights nearest_of(Encounter::Kind kind, const FourPoints& points) {
    return kind == Encounter::two_edges ? nearest_of_segments(points) : nearest_of_triangle(points);
}

class Approach {
public:
    Approach(const Encounter& encounter, std::span<const Node> nodes) : encounter_(encounter) {
        for (std::size_t i = 0; i < 4; ++i) {
            from_[i] = nodes[encounter.nodes[i]].from + (is_of_first(i) ? Vec3(0) : encounter.shift);
            moves_[i] = nodes[encounter.nodes[i]].move;
        }
    }

    Gap gap_at(double time) const {
        FourPoints points;
        for (std::size_t i = 0; i < 4; ++i) points[i] = from_[i] + time * moves_[i];
        if (encounter_.kind == Encounter::point_and_surface) return gap_from_solid(time, points[0], {1, -1, 0, 0});
        const FourWeights weights = nearest_of(encounter_.kind, points);
        const Vec3 between = weighted_sum(weights, points);
        const double length = glm::length(between);
        // A cloth that was born across an edge is led out of the solid.
        if (encounter_.obstacle != nullptr && encounter_.kind == Encounter::two_edges) {
            const Vec3 on_cloth = weights[0] * points[0] + weights[1] * points[1];
            if (const Gap gap = gap_from_solid(time, on_cloth, weights); gap.distance <= -encounter_.core) return gap;
        }
        const Vec3 normal = length > 1e-6 * encounter_.wanted ? between * (1 / length) : Vec3(0);
        return {time, length - encounter_.core, normal, weights};
    }

    /// Conservative advancement (B. Mirtich, 1996): a plane lies between convex features, and they cannot meet before
    /// they reach it.
    std::optional<Gap> first_within(double near, Gap gap) const {
        for (int advance = 0; advance < most_advances && gap.distance >= near; ++advance) {
            double first = forever;
            double second = -forever;
            for (std::size_t i = 0; i < 4; ++i) {
                const double along = glm::dot(moves_[i], gap.normal);
                is_of_first(i) ? first = std::min(first, along) : second = std::max(second, along);
            }
            const double closing = second - first;
            if (gap.distance - closing * (1 - gap.time) >= near) return {};
            gap = gap_at(std::min(gap.time + (gap.distance - 0.75 * near) / closing, 1.0));
        }
        return gap;
    }

    Touch touch_at(const Gap& gap, double distance_at_start) const {
        const double wanted = encounter_.wanted;
        const double goal = std::min(wanted, distance_at_start + fastest_recovery * wanted);
        const double moved = gap.time * glm::dot(weighted_sum(gap.weights, moves_), gap.normal);
        return {encounter_.nodes, gap.weights, gap.normal, goal - gap.distance + moved, encounter_.friction};
    }

private:
    bool is_of_first(std::size_t i) const { return i == 0 || (i == 1 && encounter_.kind == Encounter::two_edges); }

    Gap gap_from_solid(double time, const Vec3& point, const FourWeights& weights) const {
        const Clearance clearance = clearance_of(encounter_.obstacle->solid, point - encounter_.shift);
        return {time, clearance.gap - encounter_.core, clearance.normal, weights};
    }

    const Encounter& encounter_;
    FourPoints from_;
    FourPoints moves_;
};

}  // namespace

std::optional<Touch> find_touch(const Encounter& encounter, std::span<const Node> nodes, double margin) {
    const Approach approach(encounter, nodes);
    const Gap start = approach.gap_at(0);
    const std::optional<Gap> gap = approach.first_within(margin * encounter.wanted, start);
    if (!gap || gap->normal == Vec3(0)) return {};
    // Where an edge's end is nearest, that particle and a triangle make the same touch.
    if (encounter.kind == Encounter::two_edges && gap->time == 0 && std::ranges::count(gap->weights, 0.0) > 0 &&
        encounter.obstacle == nullptr)
        return {};
    return approach.touch_at(*gap, start.distance);
}

std::optional<Touch> find_breach(const Encounter& encounter, std::span<const Node> nodes) {
    const Approach approach(encounter, nodes);
    const Gap start = approach.gap_at(0);
    if (start.distance <= 0 || start.normal == Vec3(0)) return {};  // they have no sides to keep to
    const std::optional<Gap> gap = approach.first_within(std::min(encounter.least, start.distance * (1 - 1e-6)), start);
    return gap ? std::optional(approach.touch_at(*gap, start.distance)) : std::nullopt;
}

double distance_between(Encounter::Kind kind, const FourPoints& points) {
    return glm::length(weighted_sum(nearest_of(kind, points), points));
}

}  // namespace motes
