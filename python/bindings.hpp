#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "motes/backend_choice.hpp"
#include "motes/motes.hpp"

template <>
struct pybind11::detail::type_caster<motes::Generators> : list_caster<motes::Generators, motes::Generator> {};

/// The extension module under the package in python/motes. Everything crosses by value, so nothing can dangle.
namespace motes::python {

namespace py = pybind11;

void bind_scene(py::module_& module);
void bind_forces(py::module_& module);
void bind_generators(py::module_& module);
void bind_integrators(py::module_& module);
void bind_simulation(py::module_& module);
void bind_viewer(py::module_& module);

py::object to_python(const Value& value);
Value from_python(const py::handle& object);
/// From a list of names and integrators.
IntegratorChoices choices_of(const py::list& integrators);
BackendChoice backend_named(const std::string& name);
/// As a RuntimeWarning. Takes the GIL.
void warn(const std::string& text);

}  // namespace motes::python
