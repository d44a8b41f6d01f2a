#include "graphics_use.hpp"
#include "guarded_simulation.hpp"
#include "io/cadence.hpp"
#include "io/film.hpp"
#include "motes/viewer.hpp"

namespace motes::python {
namespace {

using Path = std::optional<std::filesystem::path>;

/// A method that passes its arguments on to `function`, after the simulation.
template <class... Arguments, class Function>
auto reading(Function function) {
    return [function](GuardedSimulation& self, Arguments... arguments) {
        return self.read([&](const Simulation& simulation) { return std::invoke(function, simulation, arguments...); });
    };
}

py::array column_of(const Simulation& simulation, std::size_t system, const std::string& name) {
    const ParticleView view = simulation.particles(system);
    return view.visit([&]<class T>(const Particles<T>& p) -> py::array {
        if (name == "positions" || name == "velocities")
            return copy_of((name == "positions" ? p.position : p.velocity).data(), p.count);
        if (name == "masses" || name == "sizes") return copy_of((name == "masses" ? p.mass : p.size).data(), p.count);
        if (name == "ids") return copy_of(p.id.data(), p.count);
        Column<T> ages(p.count);
        for (std::size_t i = 0; i < p.count; ++i) ages[i] = static_cast<T>(view.time() - p.birth[i]);
        return copy_of(ages.data(), p.count);
    });
}

void warn(const std::string& text) {
    const py::gil_scoped_acquire lock;
    if (PyErr_WarnEx(PyExc_RuntimeWarning, text.c_str(), 2) != 0) throw py::error_already_set();
}

py::array pixels_of(const Image& image) {
    return copy_of(image.pixels.data(), image.pixels.size()).reshape({image.height, image.width, 4});
}

py::array draw_simulation(const Simulation& simulation, int width, int height, const Path& path,
                          const Paths& scene_files) {
    if (path && is_video(*path))
        throw InputError(path->string() + ": a simulation is drawn as it is, to a .png; render its scene for a film");
    const auto film =
        path ? open_film(*path, false, width, height, 1, inputs_of(simulation.scene(), scene_files)) : nullptr;
    const GraphicsUse graphics;
    const Image image = interruptibly([&] { return render(simulation, width, height); });
    if (film) film->add(image);
    return pixels_of(image);
}

/// Returns the last picture.
py::array draw_scene(const Scene& scene, int width, int height, const Path& path, std::optional<double> until,
                     const Texts& integrators, std::optional<double> frame_rate, const Paths& scene_files) {
    if (frame_rate && !path) throw InputError("'fps' needs a path for the film");
    const Cadence cadence(path.value_or(""), scene, 0, frame_rate);
    const auto film =
        path ? open_film(*path, cadence.every > 0, width, height, cadence.frame_rate, inputs_of(scene, scene_files))
             : nullptr;
    const RenderOptions options{.width = width,
                                .height = height,
                                .race = {integrators},
                                .run = {.until = until,
                                        .every = cadence.every,
                                        .on_progress = check_signals,
                                        .frame_spacing = cadence.frame_spacing},
                                .on_end = [&](const Simulation&, double) { film ? film->finish() : void(); },
                                .on_fallback = warn};
    const GraphicsUse graphics;
    Image last;
    try {
        interruptibly([&] {
            const py::gil_scoped_release unlock;
            render(scene, options, [&](const Image& image) {
                if (film) film->add(image);
                last = image;
            });
        });
    } catch (const py::error_already_set&) {
        if (const std::string kept = film ? film->cut_short() : ""; !kept.empty())
            PySys_FormatStderr("motes: interrupted; kept %s\n", kept.c_str());
        throw;
    }
    return pixels_of(last);
}

py::list compare_rows(const Scene& scene, const Texts& integrators, std::optional<double> until) {
    using namespace py::literals;
    const std::vector<Comparison> rows = interruptibly([&] {
        const py::gil_scoped_release unlock;
        return compare(scene, {.integrators = integrators, .until = until, .on_progress = check_signals});
    });
    py::list result;
    for (const Comparison& r : rows) {
        result.append(py::dict("name"_a = r.name, "order"_a = r.order, "exact"_a = r.exact, "error"_a = r.error,
                               "energy_drift"_a = r.energy_drift,
                               "force_evaluations"_a = std::llround(r.force_evaluations), "seconds"_a = r.seconds,
                               "note"_a = r.note));
    }
    return result;
}

}  // namespace

void bind_simulation(py::module_& module) {
    py::class_<GuardedSimulation>(module, "Simulation")
        .def(py::init([](const Scene& scene, int threads) {
            return interruptibly([&] { return GuardedSimulation(Simulation(scene, {.threads = threads})); });
        }))
        .def("run", &GuardedSimulation::run)
        .def("restart", &GuardedSimulation::restart)
        .def("edit", &GuardedSimulation::edit)
        .def("copy", reading([](const Simulation& self) { return GuardedSimulation(self); }))
        .def("time", reading(&Simulation::time))
        .def("steps", reading(&Simulation::steps))
        .def("hash", reading(&Simulation::hash))
        .def("count", reading(&Simulation::particle_count))
        .def("stable_step", reading<std::size_t>([](const Simulation& self, std::size_t system) {
                 return interruptibly([&] { return self.stable_step(system); });
             }))
        .def("column", reading<std::size_t, const std::string&>(column_of))
        .def("render", reading<int, int, const Path&, const Paths&>(draw_simulation));

    py::module_::import("os").attr("register_at_fork")(py::arg("before") = py::cpp_function(GraphicsUse::stop_drivers));
    module.def("compare", compare_rows);
    module.def("render", draw_scene);
    module.def("show", [](const Scene& scene, int width, int height, bool paused, const Texts& integrators,
                          const Path& state_file, const Paths& scene_files) {
        if (state_file) check_output(*state_file, inputs_of(scene, scene_files));
        const py::gil_scoped_release unlock;
        show(scene, {.width = width,
                     .height = height,
                     .paused = paused,
                     .race = {integrators},
                     .on_tick = [] { check_signals(); },
                     .state_file = state_file.value_or("")});
    });
}

}  // namespace motes::python
