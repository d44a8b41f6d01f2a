#include <fmt/format.h>

#include "arrays.hpp"
#include "own_code.hpp"
#include "platform/subnormals.hpp"

namespace motes::python {
namespace {

/// Calls a motes.Generator of the package. Each copy has a Python object of its own, since emit() may change that.
class PythonGenerator final : public Generator {
public:
    /// Equal `fingerprint`s are of objects of one class in one state.
    PythonGenerator(const Generator& settings, py::object owner, std::string fingerprint)
        : Generator(settings), owner_(std::move(owner)), fingerprint_(std::move(fingerprint)) {}
    explicit PythonGenerator(Schema schema) : Generator(std::move(schema)), owner_(py::none()) {}

    const Generator& as_base() const { return *this; }
    py::object owner() const { return owner_.get(); }

    bool starts_like(const Generator& other) const override {
        const auto* ours = dynamic_cast<const PythonGenerator*>(&other);
        return ours != nullptr && ours->fingerprint_ == fingerprint_;
    }

    NewParticles emit(double t, double h) override {
        const py::gil_scoped_acquire lock;
        const FlushSubnormals as_python_expects(false);
        const py::dict lists = owner_.get().attr("_call")(Generator(as_base()), t, h);
        try {
            return particles_of(lists);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}.emit() at t = {:.9g}: {}", type(), t, error.what()));
        }
    }

private:
    CopiedObject owner_;
    std::string fingerprint_;
};

}  // namespace

void bind_generators(py::module_& module) {
    module.def("declare_generator", [](std::string name, std::string help, const py::list& parameters) {
        return Generator(PythonGenerator(declared_schema(std::move(name), std::move(help), parameters)).as_base());
    });
    module.def("owned_generator", [](const Generator& settings, py::object owner, std::string fingerprint) {
        return Generator(PythonGenerator(settings, std::move(owner), std::move(fingerprint)));
    });
    module.def("owner_of", [](const Generator& generator) { return owner_of<PythonGenerator>(generator.own()); });
}

}  // namespace motes::python
