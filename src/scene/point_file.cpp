#include <fmt/format.h>

#include <algorithm>

#include "generators/bodies.hpp"
#include "io/files.hpp"
#include "io/point_table.hpp"
#include "io/text.hpp"
#include "model/part_type.hpp"
#include "motes/limits.hpp"
#include "motes/scene_file.hpp"

namespace motes {
namespace {

std::string file_of(const Settings& points) { return points.keys<PointsKeys>().file; }

PointTable read_points(const Generator& points) {
    const auto keys = points.keys<PointsKeys>();
    const PointRequest request{keys.file, keys.columns};
    const std::string bytes = read_file(request.path, limits::point_file_bytes);
    return extension_of(request.path) == ".ply" ? parse_ply_points(bytes, request) : parse_csv_points(bytes, request);
}

Settings filled(Settings points, PointTable& table) {
    const auto fill = [&](const char* key, std::vector<double>& numbers, std::size_t width) {
        points.set(key, numbers.empty() ? Value() : List(std::move(numbers), width));
    };
    try {
        fill("positions", table.positions, 3);
        fill("velocities", table.velocities, 3);
        fill("masses", table.masses, 1);
        fill("sizes", table.sizes, 1);
        fill("colors", table.colors, 3);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}. {}", file_of(points), error.what(), table.summary.front()), "file");
    }
    return points;
}

}  // namespace

Texts load_points(Generator& points) {
    if (!points.part_type().about.lists_points) return {};
    if (file_of(points).empty()) {
        // What a file gave becomes the generator's own.
        const Texts own = lists_set_by_hand(points);
        for (const char* list : point_lists) {
            if (key_overruling(points, list) != nullptr && std::ranges::count(own, list) == 0) points.set(list, {});
        }
        points.source = nullptr;
        return {};
    }
    PointTable table = read_points(points);
    Settings as_read = filled(points, table);
    // So that the file is still found after a change of working folder.
    as_read.set("file", std::filesystem::absolute(file_of(points)).string());
    const bool is_same_file = points.source && file_of(points.source->as_read) == file_of(as_read);
    Texts kept = lists_set_by_hand(points);
    if (!is_same_file && std::ranges::count(kept, "positions") > 0) kept.clear();
    for (const char* list : point_lists) {
        if (std::ranges::count(kept, list) == 0) points.set(list, as_read.get(list));
    }
    points.set("file", file_of(as_read));
    points.source = std::make_shared<PointSource>(PointSource{std::move(as_read), std::move(table.summary)});
    return std::move(table.notes);
}

Texts describe_points(const Generator& points) {
    if (!points.source || file_of(points).empty()) return {};
    Texts sentences = points.source->summary;
    const Texts own = lists_set_by_hand(points);
    for (const char* list : point_lists) {
        const char* key = std::ranges::count(own, list) > 0 ? list : key_overruling(points, list);
        if (key != nullptr && points.source->as_read.has(list))
            sentences.push_back(fmt::format("The key '{}' overrules the file's {}.", key, list));
    }
    return sentences;
}

}  // namespace motes
