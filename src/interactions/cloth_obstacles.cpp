#include "interactions/cloth_obstacles.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "contact/solid.hpp"

namespace motes::cloth {
namespace {

/// A box or a disc as a prism along its first axis.
struct Outline {
    std::vector<Vec3> corners;  ///< Of its section through the origin.
    double rounding = 0;
};

Outline outline_of(const Solid& solid, double tolerance) {
    const auto at = [&](double y, double z) { return solid.axes * Vec3(0, y, z); };
    const Vec3& low = solid.low;
    const Vec3& high = solid.high;
    if (solid.kind == Solid::box) return {{at(low.y, low.z), at(high.y, low.z), at(high.y, high.z), at(low.y, high.z)}};
    const double sides =
        std::clamp(std::ceil(std::numbers::pi * std::sqrt(solid.radius / (2 * tolerance))), 4.0, 1024.0);
    Outline outline{.corners = {}, .rounding = solid.radius * (1 - std::cos(std::numbers::pi / sides))};
    const Vec3 center = solid.center * solid.axes;
    for (int i = 0; i < sides; ++i) {
        const double angle = 2 * std::numbers::pi * i / sides;
        outline.corners.push_back(
            at(center.y + solid.radius * std::cos(angle), center.z + solid.radius * std::sin(angle)));
    }
    return outline;
}

void add_obstacles(const Solid& solid, const ContactKeys& keys, double tolerance, std::vector<Node>& nodes,
                   std::vector<Obstacle>& obstacles) {
    const auto center = static_cast<std::uint32_t>(nodes.size());
    const auto add = [&](Obstacle::Kind kind, std::uint32_t from, std::uint32_t to, double rounding) {
        obstacles.push_back({kind, {center + from, center + to}, rounding, solid, keys});
    };
    nodes.push_back({solid.center});
    if (solid.kind == Solid::sphere && !solid.hollow) add(Obstacle::corner, 0, 0, solid.radius);
    if (solid.has_edges()) {
        const Outline outline = outline_of(solid, tolerance);
        const auto sides = static_cast<std::uint32_t>(outline.corners.size());
        const std::uint32_t faces = solid.low.x < solid.high.x ? 2 : 1;
        for (std::uint32_t face = 0; face < faces; ++face) {
            for (std::uint32_t i = 0, first = 1 + face * sides; i < sides; ++i) {
                nodes.push_back({outline.corners[i] + solid.axes[0] * (face == 0 ? solid.low.x : solid.high.x)});
                add(Obstacle::corner, first + i, first + i, outline.rounding);
                add(Obstacle::edge, first + i, first + (i + 1) % sides, outline.rounding);
                if (face == 1) add(Obstacle::edge, first + i, 1 + i, outline.rounding);
            }
        }
    }
    add(Obstacle::surface, 0, 0, 0);
}

}  // namespace

std::vector<Obstacle> obstacles_of(const System& system, double tolerance, std::vector<Node>& nodes) {
    std::vector<Obstacle> obstacles;
    const bool are_solid = std::ranges::any_of(system.forces, [](const Force& force) { return force->traits().solid; });
    for (const Collider& collider : system.colliders) {
        auto keys = collider.keys<ContactKeys>();
        keys.use_size |= are_solid;
        if (keys.kill) continue;
        for (const Solid& wall : solid_of(collider).walls()) add_obstacles(wall, keys, tolerance, nodes, obstacles);
    }
    // What is solved last holds best.
    std::stable_partition(obstacles.begin(), obstacles.end(), std::mem_fn(&Obstacle::bulges));
    return obstacles;
}

// A solid is what up to three slabs and round sides have in common, and these meet at right angles.
Clearance clearance_of(const Solid& solid, const Vec3& point) {
    if (solid.kind == Solid::plane) return {glm::dot(point, solid.axes[0]) - solid.high.x, solid.axes[0]};
    Clearance widest{-forever, solid.axes[0]};
    Vec3 outside(0);
    const auto bound = [&](double gap, const Vec3& normal) {
        if (gap > widest.gap) widest = {gap, normal};
        if (gap > 0) outside += gap * normal;
    };
    for (int axis = 0; axis < (solid.kind == Solid::box ? 3 : solid.kind == Solid::disc ? 1 : 0); ++axis) {
        const double level = glm::dot(point, solid.axes[axis]);
        bound(level - solid.high[axis], solid.axes[axis]);
        bound(solid.low[axis] - level, -solid.axes[axis]);
    }
    if (solid.kind != Solid::box) {
        Vec3 radial = point - solid.center;
        if (solid.kind == Solid::disc) radial -= solid.axes[0] * glm::dot(radial, solid.axes[0]);
        const double length = glm::length(radial);
        bound(length - solid.radius, length > 0 ? radial / length : solid.axes[1]);
    }
    if (const double gap = glm::length(outside); gap > 0) widest = {gap, outside / gap};
    return solid.hollow ? Clearance{-widest.gap, -widest.normal} : widest;
}

}  // namespace motes::cloth
