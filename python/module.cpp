#include "bindings.hpp"

PYBIND11_MODULE(_motes, module) {
    using namespace motes::python;
    module.attr("version") = MOTES_VERSION;
    py::register_exception<motes::InputError>(module, "InputError", PyExc_ValueError);
    py::register_exception<motes::RunError>(module, "RunError", PyExc_RuntimeError);
    bind_integrators(module);
    bind_scene(module);
    bind_forces(module);
    bind_generators(module);
    bind_simulation(module);
    bind_viewer(module);
}
