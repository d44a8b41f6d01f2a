#include "contact/seams.hpp"

#include <algorithm>
#include <array>

#include "model/lengths.hpp"

namespace motes {
namespace {

/// Faces are made flush if they are nearer than this share of the smaller solid's width.
constexpr double typing_error = 1e-4;

/// Its sides, or its thickness and diameters, in order of size.
std::array<double, 3> widths_of(const Solid& solid) {
    const Vec3 sides =
        2.0 * (solid.kind == Solid::disc ? Vec3(solid.half().x, solid.radius, solid.radius) : solid.half());
    std::array widths{sides.x, sides.y, sides.z};
    std::ranges::sort(widths);
    return widths;
}

bool is_tilted(const Vec3& normal) { return taxicab(normal) != 1; }

struct Face {
    Vec3 normal;
    double level;
    double width;
};

}  // namespace

void make_flush(std::span<Solid> solids) {
    std::vector<Face> placed;
    // From the last, which are the planes and the largest, so that those stay where they are.
    for (auto solid = solids.rbegin(); solid != solids.rend(); ++solid) {
        if (solid->kind != Solid::plane && !solid->has_edges()) continue;
        const double width = solid->kind == Solid::plane ? forever : widths_of(*solid)[1];
        const auto earlier = std::ssize(placed);
        for (int axis = 0; axis < (solid->kind == Solid::box ? 3 : 1); ++axis) {
            const Vec3 normal = solid->axes[axis];
            if (!is_tilted(normal)) continue;
            for (double* level : {&solid->low[axis], &solid->high[axis]}) {
                const auto is_near = [&](const Face& face) {
                    const double side = glm::dot(face.normal, normal) < 0 ? -1 : 1;
                    return std::abs(face.level * side - *level) < typing_error * std::min(width, face.width) &&
                           taxicab(face.normal * side - normal) < 1e-14;
                };
                const auto end = placed.begin() + (solid->has_edges() ? earlier : 0);
                if (const auto face = std::find_if(placed.begin(), end, is_near); face != end) {
                    *level = glm::dot(face->normal, normal) < 0 ? -face->level : face->level;
                } else {
                    placed.push_back({normal, *level, width});
                }
            }
            solid->low[axis] = std::min(solid->low[axis], solid->high[axis]);
        }
    }
}

Seams::Seams(std::span<const Solid> solids, double epsilon) {
    double thinnest = forever;
    for (const Solid& solid : solids) {
        if (!solid.has_edges()) continue;
        const double reach = taxicab(solid.center) + 2 * (taxicab(solid.half()) + solid.radius);
        const double turning = solid.axes != glm::dmat3(1) ? std::numeric_limits<double>::epsilon() * reach : 0;
        extent = std::max(extent, reach);
        grain = std::max(grain, epsilon * solid.radius + turning);
        for (const double width : widths_of(solid)) thinnest = width > 0 ? std::min(thinnest, width) : thinnest;
    }
    // Well above the rounding of double, for faces whose places were worked out in different ways.
    if (thinnest < forever) grain += std::max(epsilon, 1e-11) * thinnest;
}

}  // namespace motes
