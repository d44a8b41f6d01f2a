#include "arrays.hpp"

#include <fmt/format.h>

#include <cmath>

namespace motes::python {
namespace {

using Numbers = py::array_t<double, py::array::c_style | py::array::forcecast>;

/// NumPy's letter for what it holds; 'O' if it is no array.
char kind_of(const py::array& array) { return array ? array.dtype().kind() : 'O'; }

Numbers as_numbers(const py::handle& object, std::string_view name) {
    const py::array array = py::array::ensure(object);
    if (const char kind = kind_of(array); kind == 'f' || kind == 'i' || kind == 'u') return Numbers::ensure(array);
    throw InputError(fmt::format("'{}' must be an array of numbers, not {:.60}", name, std::string(py::repr(object))));
}

InputError wrong_shape(std::string_view name, std::string_view wanted, const py::array& array) {
    return InputError(
        fmt::format("'{}' must have the shape {}, not {}", name, wanted, std::string(py::repr(array.attr("shape")))));
}

void read(std::vector<double>& list, const py::handle& object, std::string_view name) {
    list = numbers_of(object, name);
}

void read(std::vector<Vec3>& list, const py::handle& object, std::string_view name) {
    const Numbers array = as_numbers(object, name);
    list = array.ndim() == 0 && name != "positions" ? std::vector{Vec3(*array.data())} : vectors_of(array, name);
}

template <class Visit>
void for_each_list(NewParticles& particles, const Visit& visit) {
    visit("positions", particles.positions);
    visit("velocities", particles.velocities);
    visit("masses", particles.masses);
    visit("sizes", particles.sizes);
    visit("lifespans", particles.lifespans);
    visit("colors", particles.colors);
    visit("times", particles.times);
}

/// Returns its rows, or nothing for None.
std::optional<std::size_t> read_list(NewParticles& particles, std::string_view name, const py::handle& object) {
    bool is_known = false;
    std::optional<std::size_t> rows;
    for_each_list(particles, [&](std::string_view known, auto& list) {
        is_known |= known == name;
        if (known != name || object.is_none()) return;
        read(list, object, name);
        rows = list.size();
    });
    if (is_known) return rows;
    Texts names;
    for_each_list(particles, [&](const char* known, const auto& /*list*/) { names.emplace_back(known); });
    throw unknown_word("key", name, names);
}

}  // namespace

py::array copy_of(const Vec3Array& rows) {
    Numbers array({rows.size(), std::size_t{3}});
    std::ranges::copy(rows, reinterpret_cast<Vec3*>(array.mutable_data()));
    return array;
}

py::tuple copy_of(std::span<const NearPair> pairs) {
    const py::ssize_t count = std::ssize(pairs);
    py::array_t<py::ssize_t> firsts(std::vector{count});
    py::array_t<py::ssize_t> seconds(std::vector{count});
    py::array_t<double, py::array::f_style> gaps({count, py::ssize_t{3}});
    Numbers distances(std::vector{count});
    py::ssize_t* first = firsts.mutable_data();
    py::ssize_t* second = seconds.mutable_data();
    double* gap = gaps.mutable_data();
    double* distance = distances.mutable_data();
    for (py::ssize_t i = 0; i < count; ++i) {
        first[i] = pairs[i].first;
        second[i] = pairs[i].second;
        for (int axis = 0; axis < 3; ++axis) gap[axis * count + i] = pairs[i].gap[axis];
        distance[i] = glm::length(pairs[i].gap);
    }
    return py::make_tuple(firsts, seconds, gaps, distances);
}

std::vector<Vec3> vectors_of(const py::handle& object, std::string_view name) {
    const Numbers array = as_numbers(object, name);
    const bool has_rows = (array.ndim() == 1 || array.ndim() == 2) && array.shape(array.ndim() - 1) == 3;
    if (!has_rows && array.size() > 0) throw wrong_shape(name, "(particles, 3) or (3,)", array);
    const auto* rows = reinterpret_cast<const Vec3*>(array.data());
    return {rows, rows + array.size() / 3};
}

std::vector<double> numbers_of(const py::handle& object, std::string_view name) {
    const Numbers array = as_numbers(object, name);
    if (array.ndim() > 1) throw wrong_shape(name, "(particles,) or ()", array);
    return {array.data(), array.data() + array.size()};
}

std::vector<std::uint64_t> ids_of(const py::handle& object) {
    if (kind_of(py::array::ensure(object)) == 'b')
        throw InputError("'ids' must be ids, not a mask; pass simulation.ids()[mask]");
    const bool is_array = py::isinstance<py::array>(object) || !py::isinstance<py::iterable>(object);
    std::vector<std::uint64_t> ids;
    for (const double id : numbers_of(is_array ? object : py::list(object.cast<py::iterable>()), "ids")) {
        if (!(id >= 0 && id <= 0x1p53 && id == std::floor(id)))
            throw InputError(fmt::format("'ids' must be whole numbers from 0 up, not {}", id));
        ids.push_back(static_cast<std::uint64_t>(id));
    }
    return ids;
}

NewParticles particles_of(const py::dict& lists, std::optional<std::size_t> count) {
    NewParticles particles;
    bool needs_positions = false;
    const bool is_birth = !count;
    for (const auto& [key, object] : lists) {
        const std::string name = py::str(key);
        const std::optional<std::size_t> rows = read_list(particles, name, object);
        needs_positions |= is_birth && rows;
        if (!rows || rows == 1) continue;
        if (!count) count = rows;
        if (rows != count) throw InputError(fmt::format("'{}' has {} rows for {} particles", name, *rows, *count));
    }
    if (!needs_positions) return particles;
    if (count == 0) return {};
    if (particles.positions.empty()) throw InputError("new particles need 'positions'");
    particles.positions.resize(count.value_or(1), Vec3(particles.positions.front()));
    return particles;
}

}  // namespace motes::python
