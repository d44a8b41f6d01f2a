#pragma once

#include <algorithm>
#include <array>
#include <glm/geometric.hpp>
#include <limits>

#include "motes/vec3.hpp"

/// Where two of a mesh's features are nearest (C. Ericson, Real-Time Collision Detection, 2005, section 5.1).
namespace motes::cloth {

/// A point and then a triangle, or two segments.
using FourPoints = std::array<Vec3, 4>;
/// The sum of the points with these weights leads from the second feature to the first.
using FourWeights = std::array<double, 4>;

inline Vec3 weighted_sum(const FourWeights& w, const FourPoints& p) {
    return w[1] * (p[1] - p[0]) + w[2] * (p[2] - p[0]) + w[3] * (p[3] - p[0]);  // the weights add up to 0
}

/// The share of `edge` that comes nearest to `offset`.
inline double share_along(const Vec3& edge, const Vec3& offset) {
    const double square = glm::dot(edge, edge);
    return square > 0 ? std::clamp(glm::dot(offset, edge) / square, 0.0, 1.0) : 0;
}

inline FourWeights nearest_of_segments(const FourPoints& p) {
    const Vec3 first = p[1] - p[0];
    const Vec3 second = p[3] - p[2];
    const Vec3 between = p[2] - p[0];
    const Vec3 normal = glm::cross(first, second);
    const double square = glm::dot(normal, normal);
    const double on_line = square > 0 ? glm::dot(glm::cross(between, second), normal) / square : 0;
    const double t = share_along(second, first * std::clamp(on_line, 0.0, 1.0) - between);
    const double s = share_along(first, between + second * t);
    return {1 - s, s, t - 1, -t};
}

inline FourWeights nearest_of_triangle(const FourPoints& p) {
    const Vec3 normal = glm::cross(p[2] - p[1], p[3] - p[1]);
    const Vec3 across = glm::cross(p[0] - p[1], normal);
    const double whole = glm::dot(normal, normal);
    const double second = -glm::dot(p[3] - p[1], across);
    const double third = glm::dot(p[2] - p[1], across);
    const FourWeights areas{0, whole - second - third, second, third};
    if (areas[1] > 0 && second > 0 && third > 0) return {1, -areas[1] / whole, -second / whole, -third / whole};

    FourWeights best{1, -1, 0, 0};
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t corner = 1; corner <= 3; ++corner) {
        if (areas[corner] > 0) continue;  // the point is not beyond the side that faces it
        const std::size_t from = corner % 3 + 1;
        const std::size_t to = from % 3 + 1;
        const double share = share_along(p[to] - p[from], p[0] - p[from]);
        const Vec3 gap = p[0] - p[from] - share * (p[to] - p[from]);
        if (glm::dot(gap, gap) >= least) continue;
        least = glm::dot(gap, gap);
        best[corner] = 0;
        best[from] = share - 1;
        best[to] = -share;
    }
    return best;
}

}  // namespace motes::cloth
