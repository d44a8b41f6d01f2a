#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "motes/viewer.hpp"
#include "render/camera.hpp"
#include "render/colors.hpp"
#include "render/framing.hpp"

namespace motes {
namespace {

/// Beyond this, lit balls are smaller than a pixel, and slow to draw.
constexpr std::size_t most_balls = 200'000;

/// Around all but a few strays.
Bounds bulk_of(std::span<const Vec3> points) {
    Bounds bounds;
    std::vector<double> reaches(points.size());
    for (int axis = 0; axis < 3; ++axis) {
        for (const double side : {-1, 1}) {
            std::ranges::transform(points, reaches.begin(), [&](const Vec3& point) { return side * point[axis]; });
            (side < 0 ? bounds.low : bounds.high)[axis] = side * nearly_largest(reaches, 0.002);
        }
    }
    return bounds;
}

template <class Row>
std::vector<Row> one_for_each(const char* name, const std::vector<Row>& rows, std::size_t count) {
    if (rows.size() == 1) return std::vector<Row>(count, rows[0]);
    if (rows.empty() || rows.size() == count) return rows;
    throw InputError(fmt::format("there are {} points, but {} {}", count, rows.size(), name));
}

/// A value that is not finite is grey.
std::vector<Vec3> colors_by(const std::vector<double>& values, const View& view, std::string& description) {
    double low = forever;
    double high = -forever;
    for (const double value : values) {
        if (!std::isfinite(value)) continue;
        low = std::min(low, value);
        high = std::max(high, value);
    }
    if (low < high) description += fmt::format("Colour runs from violet at {:.6g} to yellow at {:.6g}. ", low, high);
    const ColorMap& map = color_map(view);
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
    Scene scene({{"title", "Points"}});
    std::string description;
    const std::vector<Vec3> colors =
        style.values.empty() ? one_for_each("colours", style.colors, points.size())
                             : colors_by(one_for_each("values", style.values, points.size()), scene.view, description);
    std::vector<double> sizes = one_for_each("sizes", style.sizes, points.size());

    // Pictures are drawn in float, which has seven digits and squares lengths.
    const Bounds bulk = bulk_of(points);
    const Vec3 sides = bulk.high - bulk.low;
    const Vec3 middle = bulk.low + sides / 2.0;
    const double longest = std::max({sides.x, sides.y, sides.z, sizes.empty() ? 0 : 2 * sizes[0]});
    const double width = longest > 0 ? longest : 1;
    const Vec3 origin = glm::length(middle / width) > 100 ? middle : Vec3(0);
    const double unit = width < 1e-6 || width > 1e9 ? std::pow(10, std::floor(std::log10(width))) : 1;
    if (origin != Vec3(0)) description += fmt::format("The origin is at {}, {}, {}. ", origin.x, origin.y, origin.z);
    if (unit != 1) description += fmt::format("Lengths are in units of {:g}. ", unit);
    std::vector<Vec3> positions;
    for (const Vec3& point : points) positions.push_back((point - origin) / unit);
    for (double& size : sizes) size /= unit;

    // Seen from any side, this many points cover about a fifth of the square that they span.
    const double size = width / unit * std::min(0.25 / std::sqrt(static_cast<double>(points.size())), 0.02);
    Generator generator("points", {{"positions", positions}, {"size", size}, {"color", {0.45, 0.72, 1}}});
    if (!colors.empty()) generator.set("colors", colors);
    if (!sizes.empty()) generator.set("sizes", List(std::move(sizes)));
    const bool as_balls = points.size() <= most_balls || !style.sizes.empty();
    System& system = scene.systems.emplace_back(Assignments{{"shape", as_balls ? "sphere" : "soft"}});
    system.generators.push_back(std::move(generator));

    if (sides.z == 0) scene.view.set("height", 1);
    Camera camera(scene.view);
    const double rim = style.sizes.empty() ? size : style.sizes[0] / unit;
    camera.fit({(bulk.low - origin) / unit - rim, (bulk.high - origin) / unit + rim});
    camera.store(scene.view);
    scene.view.set("bloom", 0);
    scene.set("description", description.substr(0, description.size() - 1));
    scene.set("duration", scene.get("dt"));
    scene.validate();
    return scene;
}

void show(std::span<const Vec3> points, const PointStyle& style, const ViewerOptions& options) {
    ViewerOptions still = options;
    still.paused |= !options.on_frame;
    show(scene_of_points(points, style), still);
}

}  // namespace motes
