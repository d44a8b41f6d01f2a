#pragma once

#include <algorithm>
#include <glm/glm.hpp>

#include "motes/motes.hpp"

/// Counts where a surface passes through itself or a box, by other means than the library's.
namespace motes {

using Triangle = std::array<Vec3, 3>;

/// Whether the segment goes through the inside of the triangle, by the signs of five volumes. They must be clear of
/// rounding, or a flat cloth would cross itself.
inline bool pierces(const Vec3& p, const Vec3& q, const Triangle& t) {
    const double tiny = 1e-9 * std::pow(glm::distance(t[0], t[1]), 3);
    const auto side = [&](const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
        const double volume = glm::dot(glm::cross(b - a, c - a), d - a);
        return volume > tiny ? 1 : volume < -tiny ? -1 : 0;
    };
    return side(t[0], t[1], t[2], p) * side(t[0], t[1], t[2], q) < 0 &&
           std::abs(side(p, q, t[0], t[1]) + side(p, q, t[1], t[2]) + side(p, q, t[2], t[0])) == 3;
}

/// Each in one piece, though it reaches through the periodic box.
inline std::vector<Triangle> triangles_of(const Simulation& simulation) {
    std::vector<Triangle> triangles;
    const auto topology = simulation.topology(0);
    simulation.particles().visit([&](const auto& particles) {
        for (const auto& [a, b, c] : topology->triangles) {
            const Vec3 first = particles.position.data().at(a);
            triangles.push_back(
                {first, first + topology->span(particles, a, b), first + topology->span(particles, a, c)});
        }
    });
    return triangles;
}

/// The pairs of triangles with no corner in common, of which one has an edge through the other.
inline int self_crossings(const Simulation& simulation) {
    const auto topology = simulation.topology(0);
    const std::vector<Triangle> triangles = triangles_of(simulation);
    double longest = 0;
    for (const Triangle& t : triangles)
        longest = std::max({longest, glm::distance(t[0], t[1]), glm::distance(t[0], t[2])});
    const Vec3 sides = topology->box.sides;
    int count = 0;
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        const Vec3* const own = triangles[i].data();
        const Vec3* next = triangles[0].data();
        for (std::size_t j = 0; j < i; ++j, next += 3) {
            const bool is_far = (sides.x == 0 && std::abs(own->x - next->x) > 2 * longest) ||
                                (sides.z == 0 && std::abs(own->z - next->z) > 2 * longest);
            if (is_far) continue;
            const Vec3 gap = topology->box.shortest(*next - *own, 0);
            const auto& corners = topology->triangles;
            if (glm::length(gap) > 2 * longest ||
                std::ranges::find_first_of(corners[i], corners[j]) != corners[i].end())
                continue;
            Triangle other = triangles[j];
            for (Vec3& corner : other) corner += *own + gap - *next;
            bool crosses = false;
            for (std::size_t k = 0; k < 3 && !crosses; ++k)
                crosses =
                    pierces(own[k], own[(k + 1) % 3], other) || pierces(other[k], other[(k + 1) % 3], triangles[i]);
            count += crosses ? 1 : 0;
        }
    }
    return count;
}

/// The triangles of which something is left when each of the box's faces has cut off what lies outside it.
inline int box_crossings(const Simulation& simulation, const Solid& box) {
    int count = 0;
    for (const Triangle& triangle : triangles_of(simulation)) {
        std::vector<Vec3> polygon(triangle.begin(), triangle.end());
        for (int face = 0; face < 6 && !polygon.empty(); ++face) {
            const auto depth = [&](const Vec3& p) {
                const double level = glm::dot(p, box.axes[face / 2]);
                return face % 2 == 0 ? level - box.low[face / 2] : box.high[face / 2] - level;
            };
            std::vector<Vec3> inside;
            for (std::size_t i = 0; i < polygon.size(); ++i) {
                const Vec3 p = polygon[i];
                const Vec3 q = polygon[(i + 1) % polygon.size()];
                if (depth(p) >= 0) inside.push_back(p);
                if ((depth(p) >= 0) != (depth(q) >= 0))
                    inside.push_back(glm::mix(p, q, depth(p) / (depth(p) - depth(q))));
            }
            polygon = std::move(inside);
        }
        count += polygon.empty() ? 0 : 1;
    }
    return count;
}

}  // namespace motes
