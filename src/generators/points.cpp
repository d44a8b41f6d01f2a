#include <fmt/format.h>

#include <algorithm>

#include "generators/appearance.hpp"
#include "generators/bodies.hpp"
#include "model/part_type.hpp"

namespace motes {
namespace {

template <class Row>
void keep_every_nth(ListOf<Row>& list, std::size_t stride) {
    std::vector<double> numbers;
    for (std::size_t row = 0; row < list.rows(); row += stride)
        std::ranges::copy(list.numbers().subspan(row * list.width(), list.width()), std::back_inserter(numbers));
    list = ListOf<Row>(List(std::move(numbers), list.width()));
}

void refuse_both(const char* key, const std::string& other) {
    if (key != nullptr) throw InputError(fmt::format("give '{}' or '{}', not both", key, other), other);
}

}  // namespace

const char* PointsKeys::key_overruling(std::string_view list) const {
    if (list == "masses") return mass ? "mass" : total_mass ? "total_mass" : nullptr;
    return list == "sizes" && size != default_size ? "size" : nullptr;
}

void PointsKeys::check() const {
    if (mass && total_mass) refuse_both("mass", "total_mass");
    // A key for all the points may overrule a file's column, but not a list.
    if (file.empty() && masses) refuse_both(key_overruling("masses"), "masses");
    if (file.empty() && sizes) refuse_both(key_overruling("sizes"), "sizes");
    const auto check_length = [&](const char* key, const auto& list) {
        if (!list || list->rows() == positions.rows()) return;
        throw InputError(fmt::format("'{}' has {} entries for {} positions", key, list->rows(), positions.rows()), key);
    };
    check_length("velocities", velocities);
    check_length("masses", masses);
    check_length("sizes", sizes);
    check_length("colors", colors);
}

void PointsKeys::place(std::size_t first, std::span<Particle> particles) const {
    const double common_mass = total_mass ? *total_mass / static_cast<double>(positions.rows()) : mass.value_or(1);
    const bool lists_masses = masses && key_overruling("masses") == nullptr;
    const bool lists_sizes = sizes && key_overruling("sizes") == nullptr;
    for (std::size_t row = first; Particle & particle : particles) {
        particle.position = positions.vector(row);
        particle.mass = lists_masses ? masses->numbers()[row] : common_mass;
        if (velocities) particle.velocity += velocities->vector(row);
        if (lists_sizes) particle.size = sizes->numbers()[row];
        if (colors) particle.style = tint_of(colors->vector(row));
        ++row;
    }
}

void PointsKeys::thin_out() {
    const std::size_t count = positions.rows();
    const std::size_t stride = count / 4096 + 1;
    file.clear();
    if (count == 0) return;
    if (masses && key_overruling("masses") == nullptr) mass = std::ranges::min(masses->numbers());
    masses.reset();
    if (key_overruling("sizes") != nullptr) sizes.reset();
    keep_every_nth(positions, stride);
    if (velocities) keep_every_nth(*velocities, stride);
    if (sizes) keep_every_nth(*sizes, stride);
    if (colors) keep_every_nth(*colors, stride);
    if (total_mass) *total_mass *= static_cast<double>(positions.rows()) / static_cast<double>(count);
}

const char* key_overruling(const Settings& part, std::string_view list) {
    return part.part_type().about.lists_points ? part.keys<PointsKeys>().key_overruling(list) : nullptr;
}

void refuse_overruled(const Settings& points, const Texts& lists) {
    for (const std::string& list : lists) {
        if (points.has(list)) refuse_both(key_overruling(points, list), list);
    }
}

Texts lists_set_by_hand(const Generator& points) {
    Texts lists;
    for (const char* list : point_lists) {
        const Value& given = points.source ? points.source->as_read.get(list) : points.schema().find(list)->initial;
        if (points.get(list) != given) lists.emplace_back(list);
    }
    return lists;
}

}  // namespace motes
