#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "motes/motes.hpp"

/// The extension module under the package in python/motes. Everything crosses by value, so nothing can dangle.
namespace motes::python {

namespace py = pybind11;

void bind_scene(py::module_& module);
void bind_forces(py::module_& module);
void bind_simulation(py::module_& module);

py::object to_python(const Value& value);
Value from_python(const py::handle& object);

/// Copies three columns into an array of shape (count, 3), in which each column stays contiguous.
template <class T>
py::array copy_of(const Vectors<const T>& columns, std::size_t count) {
    py::array_t<T, py::array::f_style> array({count, std::size_t{3}});
    for (int axis = 0; axis < 3; ++axis) std::copy_n(columns.axis(axis), count, array.mutable_data() + axis * count);
    return array;
}

template <class T>
py::array copy_of(const T* column, std::size_t count) {
    // Given a count in place of a shape, pybind11 before 2.12 reads its stride from the wrong place in NumPy 2's dtype.
    py::array_t<T> array(std::vector{py::ssize_t_cast(count)});
    std::copy_n(column, count, array.mutable_data());
    return array;
}

}  // namespace motes::python
