#include "io/point_table.hpp"

#include <map>
#include <utility>

#include "io/text.hpp"

namespace motes {

std::optional<PointTable::Field> PointTable::field_named(std::string_view name) {
    static const std::map<std::string, Field> fields{
        {"x", x},       {"y", y},   {"z", z},     {"vx", vx},  {"vy", vy},   {"vz", vz},       {"mass", mass},
        {"time", time}, {"r", red}, {"g", green}, {"b", blue}, {"red", red}, {"green", green}, {"blue", blue}};
    const auto found = fields.find(lower_case(trimmed(name.substr(0, name.find_first_of("([")))));
    return found == fields.end() ? std::nullopt : std::optional(found->second);
}

/// Calls visit(list, first field, width) for each list that the file has any field of.
template <class Visit>
void PointTable::for_each_list(const Visit& visit) {
    const auto has = [&](Field first, unsigned width) { return (fields_ >> first & ((1U << width) - 1)) != 0; };
    if (has(x, 1)) visit(positions, x, 3);
    if (has(vx, 3)) visit(velocities, vx, 3);
    if (has(mass, 1)) visit(masses, mass, 1);
    if (has(red, 3)) visit(colors, red, 3);
}

void PointTable::expect(Field field, std::size_t rows) {
    fields_ |= 1U << field;
    for_each_list([&](std::vector<double>& list, Field, std::size_t width) { list.reserve(rows * width); });
}

void PointTable::add(const Row& row) {
    if (row[time] < time_) return;
    const bool is_later = std::exchange(time_, row[time]) < row[time];
    for_each_list([&](std::vector<double>& list, Field first, std::size_t width) {
        if (is_later) list.clear();
        for (std::size_t i = 0; i < width; ++i) list.push_back(row[first + i]);
    });
}

}  // namespace motes
