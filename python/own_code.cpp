#include "own_code.hpp"

namespace motes::python {
namespace {

Parameter declared(const py::handle& declaration) {
    const Value initial = from_python(declaration.attr("default"));
    const Kind kind = initial.get_if<bool>() != nullptr   ? Kind::flag
                      : initial.get_if<List>() != nullptr ? Kind::vector
                                                          : Kind::real;
    const auto text = [&](const char* name) { return declaration.attr(name).cast<std::string>(); };
    return {text("name"), kind,
            initial,      text("unit"),
            text("help"), {declaration.attr("min").cast<double>(), declaration.attr("max").cast<double>()},
            text("group")};
}

}  // namespace

SharedObject share(py::object object) {
    return {new py::object(std::move(object)), [](const py::object* shared) {
                const py::gil_scoped_acquire lock;
                delete shared;
            }};
}

CopiedObject::CopiedObject(const CopiedObject& other) {
    const py::gil_scoped_acquire lock;
    object_ = share(py::module_::import("motes.own_part").attr("deep_copy")(other.get()));
}

Schema declared_schema(std::string name, std::string help, const py::list& parameters) {
    Schema schema{std::move(name), std::move(help), {}};
    for (const py::handle& parameter : parameters) schema.parameters.push_back(declared(parameter));
    return schema;
}

}  // namespace motes::python
