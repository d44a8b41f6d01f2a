#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "generators/points.hpp"
#include "motes/viewer.hpp"
#include "render/camera.hpp"
#include "render/colors.hpp"
#include "render/framing.hpp"

namespace motes {
namespace {

/// Beyond this, lit balls are smaller than a pixel, and slow to draw.
constexpr std::size_t most_balls = 200'000;

double longest_side(const Bounds& bounds) {
    const Vec3 sides = bounds.high - bounds.low;
    return std::max({sides.x, sides.y, sides.z});
}

/// Around all but the few strays that lie far from the rest.
Bounds bulk_of(std::span<const Vec3> points) {
    Bounds most;
    std::vector<double> reaches(points.size());
    for (int axis = 0; axis < 3; ++axis) {
        for (const double side : {-1, 1}) {
            std::ranges::transform(points, reaches.begin(), [&](const Vec3& point) { return side * point[axis]; });
            (side < 0 ? most.low : most.high)[axis] = side * nearly_largest(reaches, 0.002);
        }
    }
    const double margin = longest_side(most) / 4;
    Bounds bulk = most;
    for (const Vec3& point : points) {
        if (glm::clamp(point, most.low - margin, most.high + margin) == point) bulk.add(point);
    }
    return bulk;
}

/// Flat for points in a plane z = constant.
View view_of(std::span<const Vec3> points, const Bounds& bulk, double radius) {
    View view({.height = bulk.low.z == bulk.high.z ? std::optional(1.0) : std::nullopt, .bloom = 0});
    Camera camera(view);
    camera.fit({bulk.low - radius, bulk.high + radius});
    // Perspective may still push the nearest out of the picture.
    const auto is_seen = [&](const Vec3& point) {
        const std::optional<Vec3> place = camera.project(point, {2, 2});
        return place && std::max(std::abs(place->x - 1), std::abs(place->y - 1)) + radius * place->z < 0.97;
    };
    for (const Vec3& point : points) {
        while (glm::clamp(point, bulk.low, bulk.high) == point && !is_seen(point)) camera.zoom(1.03);
    }
    camera.store(view);
    return view;
}

template <class Row>
std::vector<Row> one_for_each(const char* name, const std::vector<Row>& rows, std::size_t count) {
    if (rows.size() == 1) return std::vector<Row>(count, rows[0]);
    if (rows.empty() || rows.size() == count) return rows;
    throw InputError(fmt::format("there are {} points, but {} {}", count, rows.size(), name));
}

/// A value that is not finite is grey.
std::vector<Vec3> colors_by(const std::vector<double>& values, Texts& remarks) {
    double low = forever;
    double high = -forever;
    for (const double value : values) {
        if (!std::isfinite(value)) continue;
        low = std::min(low, value);
        high = std::max(high, value);
    }
    if (low < high) remarks.push_back(fmt::format("Colour runs from violet at {:.6g} to yellow at {:.6g}.", low, high));
    const ColorMap& map = color_map(View());
    std::vector<Vec3> colors;
    for (const double value : values) {
        const double share = low < high ? (value - low) / (high - low) : 0.5;
        colors.emplace_back(std::isfinite(value) ? color_at(map, share) : glm::vec3(0.4));
    }
    return colors;
}

}  // namespace

Scene scene_of_points(std::span<const Vec3> points, const PointStyle& style) {
    if (points.empty()) throw InputError("there are no points to show");
    if (!style.colors.empty() && !style.values.empty())
        throw InputError("points take colours or values to colour by, not both");
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (!std::isfinite(points[i].x + points[i].y + points[i].z))
            throw InputError(fmt::format("point {} is not finite", i));
    }
    Texts remarks;
    const std::vector<Vec3> colors = style.values.empty()
                                         ? one_for_each("colours", style.colors, points.size())
                                         : colors_by(one_for_each("values", style.values, points.size()), remarks);
    std::vector<double> sizes = one_for_each("sizes", style.sizes, points.size());

    // Pictures are drawn in float, which has seven digits and squares lengths.
    const Bounds bulk = bulk_of(points);
    const Vec3 middle = bulk.low / 2.0 + bulk.high / 2.0;
    const double largest_size = sizes.empty() ? 0 : std::ranges::max(sizes);
    const double longest = std::max(longest_side(bulk), 2 * largest_size);
    const double width = longest > 0 ? longest : 1;
    if (!std::isfinite(width)) throw InputError("the points are too far apart, or a size is not finite");
    const Vec3 origin = glm::length(middle / width) > 100 ? middle : Vec3(0);
    const double unit = width < 1e-6 || width > 1e9 ? std::pow(10, std::floor(std::log10(width))) : 1;
    if (origin != Vec3(0)) remarks.push_back(fmt::format("The origin is at {}, {}, {}.", origin.x, origin.y, origin.z));
    if (unit != 1) remarks.push_back(fmt::format("Lengths are in units of {:g}.", unit));
    std::vector<Vec3> positions;
    for (const Vec3& point : points) positions.push_back((point - origin) / unit);
    for (double& size : sizes) size /= unit;

    // Seen from any side, this many points cover about a fifth of the square that they span.
    const double size = width / unit * std::min(0.25 / std::sqrt(static_cast<double>(points.size())), 0.02);
    PointsKeys keys{.positions = positions, .color = {0.45, 0.72, 1}};
    if (!colors.empty()) keys.colors = colors;
    if (sizes.empty()) {
        keys.size = size;
    } else {
        keys.sizes = sizes;
    }
    const bool as_balls = points.size() <= most_balls || !sizes.empty();
    System system({.shape = as_balls ? "sphere" : "soft", .brightness = as_balls ? 1.0 : 4.0});
    system.generators.push_back(PointsGenerator(keys));

    // Nothing moves, so one step is the whole run.
    Scene scene(
        {.title = "Points", .description = fmt::format("{}", fmt::join(remarks, " ")), .duration = SceneKeys().dt});
    scene.systems.push_back(std::move(system));
    scene.view = view_of(positions, {(bulk.low - origin) / unit, (bulk.high - origin) / unit},
                         sizes.empty() ? size : largest_size / unit);
    scene.validate();
    return scene;
}

void show(std::span<const Vec3> points, const PointStyle& style, const ViewerOptions& options) {
    ViewerOptions still = options;
    still.paused |= !options.on_frame;
    show(scene_of_points(points, style), still);
}

}  // namespace motes
