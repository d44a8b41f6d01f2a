#include "interactions/cloth_touch.hpp"

namespace motes::cloth {
namespace {

/// Features that are too close part by this share of what is wanted in a substep, at most.
constexpr double fastest_recovery = 0.01;
/// The same for a push along the cloth, which would stretch it.
constexpr double slowest_recovery = 0.0002;
/// After so many advances, features count as touching.
constexpr int most_advances = 200;

FourWeights nearest_of(Encounter::Kind kind, const FourPoints& points) {
    return kind == Encounter::two_edges ? nearest_of_segments(points) : nearest_of_triangle(points);
}

}  // namespace

Approach::Approach(const Encounter& encounter, std::span<const Node> nodes) : encounter_(encounter) {
    for (std::size_t i = 0; i < 4; ++i) {
        from_[i] = nodes[encounter.nodes[i]].from + (is_of_first(i) ? Vec3(0) : encounter.shift);
        moves_[i] = nodes[encounter.nodes[i]].move;
    }
    start_ = gap_at(0);
}

Approach::Gap Approach::gap_at(double time) const {
    FourPoints points;
    for (std::size_t i = 0; i < 4; ++i) points[i] = from_[i] + time * moves_[i];
    if (encounter_.kind == Encounter::point_and_surface) return gap_from_solid(time, points[0], {1, -1, 0, 0});
    const FourWeights weights = nearest_of(encounter_.kind, points);
    // A cloth that was born across an edge is pushed away from the solid.
    if (encounter_.obstacle != nullptr && encounter_.kind == Encounter::two_edges) {
        const Vec3 on_cloth = weights[0] * points[0] + weights[1] * points[1];
        if (const Gap gap = gap_from_solid(time, on_cloth, weights); gap.distance <= -encounter_.core) return gap;
    }
    const Vec3 between = weighted_sum(weights, points);
    const double length = glm::length(between);
    const Vec3 normal = length > 1e-6 * encounter_.wanted ? between * (1 / length) : Vec3(0);
    return {time, length - encounter_.core, normal, weights};
}

Approach::Gap Approach::gap_from_solid(double time, const Vec3& point, const FourWeights& weights) const {
    const Clearance clearance = clearance_of(encounter_.obstacle->solid, point - encounter_.shift);
    return {time, clearance.gap - encounter_.core, clearance.normal, weights};
}

/// The most that they close along its normal in a whole substep, in m.
double Approach::closing_across(const Gap& gap) const {
    double first = forever;
    double second = -forever;
    for (std::size_t i = 0; i < 4; ++i) {
        const double along = glm::dot(moves_[i], gap.normal);
        is_of_first(i) ? first = std::min(first, along) : second = std::max(second, along);
    }
    return second - first;
}

// Conservative advancement (B. Mirtich, 1996): a slab lies between convex features, and they cannot meet before they
// have crossed it.
std::optional<Approach::Gap> Approach::first_within(double near) const {
    Gap gap = start_;
    for (int advance = 0; advance < most_advances && gap.distance >= near; ++advance) {
        const double closing = closing_across(gap);
        if (gap.distance - closing * (1 - gap.time) >= near) return {};
        gap = gap_at(std::min(gap.time + (gap.distance - 0.75 * near) / closing, 1.0));
    }
    return gap;
}

/// The squared cosine between the normal and that of the triangle, or of the two edges.
double Approach::squareness_of(const Gap& gap) const {
    if (encounter_.obstacle != nullptr) return 1;
    const Vec3 face = glm::cross(from_[1] - from_[is_of_first(1) ? 0 : 2], from_[3] - from_[2]);
    const double along = glm::dot(face, gap.normal);
    return along == 0 ? 0 : along * along / glm::dot(face, face);
}

Touch Approach::touch_at(const Gap& gap) const {
    const double recovery = std::max(fastest_recovery * squareness_of(gap), slowest_recovery);
    const double goal = std::min(encounter_.wanted, start_.distance + recovery * encounter_.wanted);
    const double moved = gap.time * glm::dot(weighted_sum(gap.weights, moves_), gap.normal);
    return {encounter_.nodes, gap.weights, gap.normal, goal - gap.distance + moved, encounter_.friction};
}

std::optional<Touch> Approach::touch() const {
    std::optional<Gap> gap = first_within(encounter_.touching);
    if (!gap || gap->normal == Vec3(0)) return {};
    // The end is the better guide if they stay on their sides: at the start, an edge ahead stands in the way of a
    // slide.
    if (2 * closing_across(*gap) * (1 - gap->time) < gap->distance) gap = gap_at(1);
    // Where an edge's end is nearest, that particle and a triangle make the same touch.
    const bool is_doubled = encounter_.kind == Encounter::two_edges && encounter_.obstacle == nullptr &&
                            gap->time == 1 && std::ranges::count(gap->weights, 0.0) > 0;
    return is_doubled ? std::nullopt : std::optional(touch_at(*gap));
}

std::optional<Touch> Approach::breach() const {
    if (start_.distance <= 0 || start_.normal == Vec3(0)) return {};  // they have no sides to keep to
    const std::optional<Gap> gap = first_within(std::min(encounter_.least, start_.distance * (1 - 1e-6)));
    return gap ? std::optional(touch_at(*gap)) : std::nullopt;
}

double distance_between(Encounter::Kind kind, const FourPoints& points) {
    return glm::length(weighted_sum(nearest_of(kind, points), points));
}

}  // namespace motes::cloth
