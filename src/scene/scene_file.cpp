#include "motes/scene_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/embedded.hpp"
#include "io/files.hpp"
#include "io/point_table.hpp"
#include "motes/limits.hpp"

namespace motes {
namespace {

namespace fs = std::filesystem;

LoadedScene parse(std::string_view text, const fs::path& path) {
    LoadedScene loaded;
    loaded.scene = extension_of(path) == ".toml" ? parse_toml(text, path) : parse_course(text, path, &loaded.notes);
    return loaded;
}

/// Rows from `first` on of some neighbouring columns, with 0 for a missing one; or nothing if all are missing.
Value interleaved(const PointTable& table, std::size_t field, std::size_t width, std::size_t first) {
    const std::size_t rows = table.columns[PointTable::x].size();
    std::vector<double> numbers;
    for (std::size_t offset = 0; offset < width; ++offset) {
        const std::vector<double>& column = table.columns.at(field + offset);
        if (column.empty()) continue;
        numbers.resize((rows - first) * width);
        for (std::size_t row = first; row < rows; ++row) numbers[(row - first) * width + offset] = column[row];
    }
    return numbers.empty() ? Value() : List(std::move(numbers), width);
}

}  // namespace

Texts built_in_scenes() {
    Texts names;
    for (const auto& file : embedded_scenes()) {
        const fs::path path = file.first;
        names.push_back(path.extension() == ".toml" ? path.stem() : path);
    }
    std::stable_partition(names.begin(), names.end(), [](const std::string& name) { return !name.ends_with(".txt"); });
    return names;
}

LoadedScene load_scene(const std::string& path_or_name) {
    const fs::path path = path_or_name;
    std::error_code ignored;
    if (!fs::exists(path, ignored) || fs::is_directory(path, ignored)) {
        const std::string file = path.has_extension() ? path_or_name : path_or_name + ".toml";
        const Texts names = built_in_scenes();
        if (std::ranges::count(names, path_or_name) > 0) return parse(embedded_scenes().at(file), file);
        if (!fs::exists(path, ignored) && !path.has_parent_path() && !path.has_extension()) {
            throw InputError(fmt::format("{}: no such file, and an {}", path_or_name,
                                         unknown_word("built-in scene", path_or_name, names).what()));
        }
    }
    LoadedScene loaded = parse(read_file(path, limits::scene_file_bytes), path);
    loaded.path = path;
    return loaded;
}

void save_scene(const Scene& scene, const fs::path& path) {
    if (extension_of(path) != ".toml")
        throw InputError(fmt::format("{}: a scene is saved as a .toml file", path.string()));
    write_file(path, to_toml(scene, fs::absolute(path).parent_path()));
}

void load_points(Generator& points) {
    if (points.type() != "points" || points.text("file").empty()) return;
    const fs::path path = points.text("file");
    const std::string bytes = read_file(path, limits::point_file_bytes);
    const PointTable table =
        extension_of(path) == ".ply" ? parse_ply_points(bytes, path) : parse_csv_points(bytes, path);
    if (table.columns[PointTable::x].empty())
        throw InputError(fmt::format("{}:1: there are no points with an x", path.string()));
    // An export of many steps starts a system from the last.
    const std::vector<double>& times = table.columns[PointTable::time];
    const std::size_t first = times.empty() ? 0 : std::ranges::find(times, times.back()) - times.begin();
    try {
        points.set("positions", interleaved(table, PointTable::x, 3, first));
        points.set("velocities", interleaved(table, PointTable::vx, 3, first));
        points.set("colors", interleaved(table, PointTable::red, 3, first));
        const bool overridden = points.has("mass") || points.has("total_mass");
        points.set("masses", overridden ? Value() : interleaved(table, PointTable::mass, 1, first));
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", path.string(), error.what()), "file");
    }
}

}  // namespace motes
