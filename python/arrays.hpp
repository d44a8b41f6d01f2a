#pragma once

#include "bindings.hpp"

/// Between NumPy's arrays and the library's lists. What does not fit throws an InputError that has `name` in it.
namespace motes::python {

/// Of shape (count,) from one column, or else (count, 3), in which each column stays contiguous.
template <class T>
py::array copy_of(std::span<const T* const> columns, std::size_t count) {
    // Given a count in place of a shape, pybind11 before 2.12 reads its stride from the wrong place in NumPy 2's dtype.
    std::vector shape{py::ssize_t_cast(count)};
    if (columns.size() > 1) shape.push_back(std::ssize(columns));
    py::array_t<T, py::array::f_style> array(shape);
    for (std::size_t axis = 0; axis < columns.size(); ++axis)
        std::copy_n(columns[axis], count, array.mutable_data() + axis * count);
    return array;
}

template <class T>
py::array copy_of(const T* column, std::size_t count) {
    return copy_of<T>(std::span(&column, 1), count);
}

py::array copy_of(const Vec3Array& rows);
/// The first indices, the second ones, the gaps and their lengths.
py::tuple copy_of(std::span<const NearPair> pairs);

/// From shape (rows, 3), or one row from (3,).
std::vector<Vec3> vectors_of(const py::handle& object, std::string_view name);
/// From shape (rows,), or one row from a number.
std::vector<double> numbers_of(const py::handle& object, std::string_view name);
std::vector<std::uint64_t> ids_of(const py::handle& object);

/// From lists by their names in NewParticles. None stands for no list, and one row or number serves for all. There are
/// `count` particles, or else as many as the lists have rows.
NewParticles particles_of(const py::dict& lists, std::optional<std::size_t> count = {});

}  // namespace motes::python
