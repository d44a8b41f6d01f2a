#include "arrays.hpp"
#include "io/checkpoint.hpp"
#include "motes/checkpoint.hpp"

namespace motes::python {
namespace {

const char* kind_name(Kind kind) {
    constexpr std::array names{"real", "integer", "flag",  "vector",   "direction", "color", "choice",
                               "text", "path",    "reals", "integers", "texts",     "named"};
    return names.at(static_cast<std::size_t>(kind));
}

py::list describe(const Schema& schema) {
    using namespace py::literals;
    py::list rows;
    for (const Parameter& p : schema.parameters) {
        rows.append(py::dict("name"_a = p.name, "kind"_a = kind_name(p.kind), "default"_a = to_python(p.initial),
                             "unit"_a = p.unit, "help"_a = p.help, "choices"_a = p.choices));
    }
    return rows;
}

Texts names_of(const Schemas& schemas) {
    Texts names;
    for (const auto& schema : schemas) names.push_back(schema->name);
    return names;
}

/// For a class that is Settings, or holds one.
template <class Class, class Access>
py::class_<Class> bind_settings(py::module_& module, const char* name, Access access) {
    py::class_<Class> bound(module, name);
    bound.def("copy", [](const Class& self) { return self; })
        .def("__deepcopy__", [](const Class& self, const py::handle& /*memo*/) { return self; })
        .def("get", [=](Class& self, std::string_view key) { return to_python(access(self).get(key)); })
        .def("set", [=](Class& self, std::string_view key,
                        const py::handle& value) { access(self).set(key, from_python(value)); })
        .def("check", [=](Class& self) { access(self).check(); })
        .def_property_readonly("type", [=](Class& self) { return access(self).type(); })
        .def_property_readonly("help", [=](Class& self) { return access(self).schema().help; })
        .def_property_readonly("parameters", [=](Class& self) { return describe(access(self).schema()); });
    return bound;
}

template <class Class>
py::class_<Class> bind_settings(py::module_& module, const char* name) {
    return bind_settings<Class>(module, name, [](Class& self) -> Settings& { return self; });
}

template <class Class>
py::class_<Class> bind_part(py::module_& module, const char* name) {
    return bind_settings<Class>(module, name).def(py::init<std::string_view>()).def_static("types", [] {
        return names_of(Class::types());
    });
}

template <class Class, class Member>
void bind_copy(py::class_<Class>& bound, const char* name, Member Class::*member) {
    bound.def_property(
        name, [=](const Class& self) { return self.*member; },
        [=](Class& self, Member value) { self.*member = std::move(value); });
}

/// A PointSource, in types that pickle.
using Source = std::optional<std::pair<Generator, Texts>>;

Source source_of(const Generator& points) {
    if (!points.source) return {};
    Generator as_read(points.type());
    static_cast<Settings&>(as_read) = points.source->as_read;
    return std::pair(std::move(as_read), points.source->summary);
}

void set_source(Generator& points, const Source& source) {
    points.source = source ? std::make_shared<PointSource>(PointSource{source->first, source->second}) : nullptr;
}

}  // namespace

py::object to_python(const Value& value) {
    return std::visit(
        []<class Held>(const Held& held) -> py::object {
            if constexpr (std::is_same_v<Held, List>) {
                py::array array = copy_of(held.numbers().data(), held.numbers().size());
                if (held.width() > 1) array = array.reshape({held.rows(), held.width()});
                array.attr("setflags")(false);  // writing to a copy would change nothing
                return array;
            } else {
                return py::cast(held);
            }
        },
        value.data);
}

Value from_python(const py::handle& object) {
    if (object.is_none()) return {};
    if (py::isinstance<py::str>(object) || py::hasattr(object, "__fspath__"))
        return py::str(object).cast<std::string>();
    try {
        if (py::isinstance<py::dict>(object)) return object.cast<NamedNumbers>();
        const py::array array = py::array::ensure(object);
        const char kind = array ? array.dtype().kind() : 'O';
        if (kind == 'U') return object.cast<Texts>();
        if (kind == 'b' && array.ndim() == 0) return object.cast<bool>();
        if ((kind == 'f' || kind == 'i' || kind == 'u') && array.ndim() <= 2) {
            const auto numbers = py::array_t<double, py::array::c_style | py::array::forcecast>::ensure(array);
            if (numbers.ndim() == 0) return *numbers.data();
            return List({numbers.data(), numbers.data() + numbers.size()}, numbers.ndim() == 2 ? numbers.shape(1) : 1);
        }
    } catch (const py::cast_error&) {
        return Texts{};
    }
    return Texts{};  // which no parameter takes, so that Settings::set() says what it wanted
}

void bind_scene(py::module_& module) {
    bind_part<Shape>(module, "Shape");
    bind_part<Generator>(module, "Generator")
        .def("load_points", load_points)
        .def_property("source", source_of, set_source);
    bind_part<Collider>(module, "Collider");
    bind_part<Constraint>(module, "Constraint");
    bind_settings<Force>(module, "Force", [](Force& force) -> Settings& { return *force; })
        .def(py::init([](std::string_view type) { return Force(type); }))
        .def_static("types", [] { return names_of(ForceField::types()); })
        .def_property(
            "region", [](const Force& f) { return f->region; },
            [](Force& f, std::optional<Shape> s) { f->region = std::move(s); })
        .def_property(
            "exclude", [](const Force& f) { return f->exclude; },
            [](Force& f, std::optional<Shape> s) { f->exclude = std::move(s); });
    bind_settings<View>(module, "View").def(py::init());

    auto system = bind_settings<System>(module, "System").def(py::init());
    system.def_property(
        "integrator", [](const System& self) { return self.integrator.name; },
        [](System& self, std::string_view name) { self.integrator = Integrator::named(name); });
    bind_copy(system, "method", &System::integrator);
    bind_copy(system, "generators", &System::generators);
    bind_copy(system, "forces", &System::forces);
    bind_copy(system, "colliders", &System::colliders);
    bind_copy(system, "constraints", &System::constraints);

    auto scene = bind_settings<Scene>(module, "Scene").def(py::init()).def("save", save_scene);
    bind_copy(scene, "view", &Scene::view);
    bind_copy(scene, "systems", &Scene::systems);
    bind_copy(scene, "integrators", &Scene::integrators);
    scene.def("integrators_of", integrators_of).def("integrator_named", integrator_named);

    // A scene, and the checkpoint that it goes on from if there is one.
    py::class_<LoadedScene>(module, "LoadedScene")
        .def(py::init([](Scene edited, const LoadedScene* checkpoint) {
            return LoadedScene{std::move(edited), {}, {}, checkpoint != nullptr ? checkpoint->run : std::nullopt};
        }))
        .def(py::init([](const py::bytes& checkpoint) { return open_checkpoint(checkpoint, "a pickled checkpoint"); }))
        .def("to_checkpoint", [](const LoadedScene& self) { return py::bytes(to_checkpoint(self.start(self.scene))); })
        .def("__deepcopy__", [](const LoadedScene& self, const py::handle& /*memo*/) { return self; })
        .def_property_readonly("scene", [](const LoadedScene& self) { return self.scene; })
        .def_property_readonly("is_checkpoint", [](const LoadedScene& self) { return self.run.has_value(); })
        .def_readonly("notes", &LoadedScene::notes);

    module.def("load", load_scene);
    module.def("scenes", built_in_scenes);
}

}  // namespace motes::python
