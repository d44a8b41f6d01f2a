#include <fmt/format.h>

#include <glm/common.hpp>

#include "arrays.hpp"
#include "own_code.hpp"
#include "platform/subnormals.hpp"

namespace motes::python {
namespace {

/// The `acceleration` that a step in Python is given. It works until that step returns.
struct LentAcceleration {
    py::array operator()(const py::handle& x, const py::handle& v, double t) {
        if (acceleration == nullptr) throw RunError("acceleration() works only until its step returns");
        const State state{vectors_of(x, "x"), vectors_of(v, "v")};
        if (state.x.size() != count || state.v.size() != count) {
            throw InputError(fmt::format("acceleration() needs x and v of all {} particles, not of {} and {}", count,
                                         state.x.size(), state.v.size()));
        }
        try {
            const FlushSubnormals as_the_engine_has_it(flushes_subnormals);
            return copy_of((*acceleration)(state, t));
        } catch (const py::error_already_set&) {
            throw;
        } catch (...) {
            error = std::current_exception();
            throw;
        }
    }

    const Acceleration* acceleration;
    std::size_t count;
    bool flushes_subnormals = FlushSubnormals::is_on();
    std::exception_ptr error = {};  ///< The library's, which would lose its class on the way through Python.
};

/// Calls a motes.Integrator of the package. Each copy has a Python object of its own, so that tracing leaves no mark.
class PythonIntegrator final : public Integrator {
public:
    PythonIntegrator(const py::object& owner, std::shared_ptr<PendingExit> exit)
        : Integrator(std::string(py::str(owner.attr("name")))), owner_(owner), exit_(std::move(exit)) {}

    py::object owner() const { return owner_.get(); }

    State step(State s, double t, double h, const Acceleration& a) const override {
        const py::gil_scoped_acquire lock;
        const auto lent = std::make_shared<LentAcceleration>(LentAcceleration{&a, s.x.size()});
        const std::shared_ptr<void> closes(nullptr, [&](void*) { lent->acceleration = nullptr; });
        const FlushSubnormals as_python_expects(false);
        try {
            const py::tuple next =
                exit_->watch([&] { return owner_.get().attr("_call")(copy_of(s.x), copy_of(s.v), t, h, lent); });
            if (!lent->error) return {vectors_of(next[0], "x"), vectors_of(next[1], "v")};
        } catch (const py::error_already_set&) {
            if (!lent->error) throw;
        }
        std::rethrow_exception(lent->error);
    }

private:
    CopiedObject owner_;
    std::shared_ptr<PendingExit> exit_;
};

Integrator traced(const py::object& owner, std::string help, const py::handle& color) {
    const auto exit = std::make_shared<PendingExit>();
    PythonIntegrator own(owner, exit);
    own.help = std::move(help);
    if (!color.is_none()) own.color = vectors_of(color, "color").at(0);
    if (glm::clamp(own.color, 0.0, 1.0) != own.color) throw InputError("'color' must be from 0 to 1", "color");
    Integrator integrator = own;
    exit->raise();
    return integrator;
}

/// A tableau pickles as the text of a scene that uses it.
std::string to_text(const Integrator& integrator) {
    Scene scene;
    scene.systems.emplace_back().integrator = integrator;
    return to_toml(scene);
}

}  // namespace

IntegratorChoices choices_of(const py::list& integrators) {
    IntegratorChoices choices;
    for (const py::handle& choice : integrators) {
        choices.push_back(py::isinstance<py::str>(choice) ? IntegratorChoice(choice.cast<std::string>())
                                                          : IntegratorChoice(choice.cast<const Integrator&>()));
    }
    return choices;
}

void bind_integrators(py::module_& module) {
    py::class_<LentAcceleration, std::shared_ptr<LentAcceleration>>(module, "Acceleration")
        .def("__call__", &LentAcceleration::operator());
    py::class_<Integrator>(module, "Integrator")
        .def(py::init([](const std::string& text) { return parse_toml(text).systems.at(0).integrator; }))
        .def("to_text", to_text)
        .def("is_built_in", &Integrator::is_built_in)
        .def_property_readonly("name", [](const Integrator& self) { return self.name; })
        .def_property_readonly("why_as_written", &Integrator::why_as_written);
    module.def("traced", traced);
    module.def("owner_of", [](const Integrator& method) { return owner_of<PythonIntegrator>(method.written()); });
}

}  // namespace motes::python
