#pragma once

#include <array>
#include <filesystem>
#include <limits>
#include <optional>
#include <vector>

namespace motes {

/// What Motes can use of a file of points. Each list is empty or has a row for every point.
class PointTable {
public:
    enum Field { x, y, z, vx, vy, vz, mass, red, green, blue, time, field_count };
    using Row = std::array<double, field_count>;

    std::vector<double> positions, velocities, masses, colors;

    /// By a column's or property's name, in any case and with any unit in brackets after it.
    static std::optional<Field> field_named(std::string_view name);
    /// Notes that the file has this field, and about this many rows.
    void expect(Field field, std::size_t rows);
    /// Keeps only the rows of the latest time, so that an export of many steps starts a system from the last.
    void add(const Row& row);

private:
    template <class Visit>
    void for_each_list(const Visit& visit);

    unsigned fields_ = 0;  ///< A bit for each.
    double time_ = std::numeric_limits<double>::lowest();
};

/// These throw InputError. `path` names the bytes in messages. Colours come out from 0 to 1.
PointTable parse_csv_points(std::string_view bytes, const std::filesystem::path& path);
PointTable parse_ply_points(std::string_view bytes, const std::filesystem::path& path);

}  // namespace motes
