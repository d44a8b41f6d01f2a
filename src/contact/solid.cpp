#include "contact/solid.hpp"

#include <glm/glm.hpp>

#include "model/lengths.hpp"
#include "model/part_type.hpp"

namespace motes {
namespace {

/// The cosine and sine.
std::pair<double, double> on_circle(double degrees) {
    int quadrant = 0;
    const double rest = glm::radians(std::remquo(degrees, 90.0, &quadrant));
    std::pair point{std::cos(rest), std::sin(rest)};
    for (int turn = 0; turn < (quadrant & 3); ++turn) point = {-point.second, point.first};
    return point;
}

}  // namespace

glm::dmat3 rotation_by(const Vec3& degrees) {
    glm::dmat3 all(1);
    for (int axis = 0; axis < 3; ++axis) {
        const auto [cosine, sine] = on_circle(degrees[axis]);
        const int from = (axis + 1) % 3;
        const int to = (axis + 2) % 3;
        glm::dmat3 turn(1);
        turn[from][from] = turn[to][to] = cosine;
        turn[from][to] = sine;
        turn[to][from] = -sine;
        all = turn * all;
    }
    return all;
}

glm::dmat3 axes_along(const Vec3& direction) {
    const Vec3 first = direction_of(direction);
    const Vec3 second = glm::normalize(glm::cross(first, std::abs(first.z) < 0.9 ? Vec3(0, 0, 1) : Vec3(1, 0, 0)));
    return {first, second, glm::cross(first, second)};
}

Solid half_space(const Vec3& normal, double level) {
    return {Solid::plane, false, normal * level, 0, axes_along(normal), {level, 0, 0}, {level, 0, 0}};
}

Solid solid_of(const Settings& shape) { return shape.part_type().solid(shape); }

std::vector<Solid> Solid::walls() const {
    if (!hollow || kind == sphere) return {*this};
    std::vector<Solid> pieces;
    for (int axis = 0; axis < (kind == box ? 3 : 1); ++axis)
        pieces.insert(pieces.end(), {half_space(axes[axis], low[axis]), half_space(-axes[axis], -high[axis])});
    if (kind == disc) pieces.push_back({disc, true, center, radius, axes, {-forever, 0, 0}, {forever, 0, 0}});
    return pieces;
}

}  // namespace motes
