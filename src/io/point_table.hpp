#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

namespace motes {

/// The columns of a file of points that Motes can use. Each is empty or has a value for every point.
struct PointTable {
    enum Field { x, y, z, vx, vy, vz, mass, red, green, blue, time, field_count };
    std::array<std::vector<double>, field_count> columns;

    /// By a column's or property's name, in any case and with any unit in brackets after it.
    static std::optional<Field> field_named(std::string_view name);
};

/// These throw InputError. `path` names the bytes in messages. Colours come out from 0 to 1.
PointTable parse_csv_points(std::string_view bytes, const std::filesystem::path& path);
PointTable parse_ply_points(std::string_view bytes, const std::filesystem::path& path);

/// Takes one line from the front of `text`, whichever way it ends.
std::string_view take_line(std::string_view& text);
std::string_view trimmed(std::string_view text);

}  // namespace motes
