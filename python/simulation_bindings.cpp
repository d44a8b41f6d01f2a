#include "bindings.hpp"
#include "motes/viewer.hpp"

namespace motes::python {
namespace {

void check_signals(double /*share*/ = 0) {
    const py::gil_scoped_acquire lock;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

/// A simulation that refuses a second caller, since stepping lets go of the GIL and calls back into Python.
class Guarded {
public:
    Guarded(Scene scene, int threads) : simulation_(std::move(scene), {.threads = threads}) {}

    template <class Work>
    auto use(const Work& work) {
        if (std::exchange(busy_, true)) throw RunError("this simulation is in the middle of a step");
        const std::unique_ptr<bool, void (*)(bool*)> frees(&busy_, [](bool* busy) { *busy = false; });
        return work(simulation_);
    }

private:
    Simulation simulation_;
    bool busy_ = false;
};

/// A method that passes its arguments on to `function`, after the simulation.
template <class... Arguments, class Function>
auto guarded(Function function) {
    return [function](Guarded& self, Arguments... arguments) {
        return self.use([&](Simulation& simulation) { return std::invoke(function, simulation, arguments...); });
    };
}

void run_to(Simulation& simulation, std::optional<double> until, std::optional<std::int64_t> steps, std::int64_t every,
            const std::optional<std::filesystem::path>& out) {
    if (steps && *steps < 0) throw InputError("'steps' must not be negative");
    if (until && !(*until >= simulation.time() && *until < forever))
        throw InputError("'until' must be a time that has not passed");
    const py::gil_scoped_release unlock;
    const auto exporter = out ? open_exporter(*out, {.sequence = every > 0}) : nullptr;
    run(simulation, {.until = until,
                     .steps = steps,
                     .every = every,
                     .on_frame = [&](const Simulation& now) { exporter ? exporter->add(now) : void(); },
                     .on_progress = check_signals});
    if (exporter) exporter->finish();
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

py::array picture_of(const Image& image, const std::optional<std::filesystem::path>& path) {
    if (path) write_png(image, *path);
    return copy_of(image.pixels.data(), image.pixels.size()).reshape({image.height, image.width, 4});
}

py::list compare_rows(const Scene& scene, const Texts& integrators, std::optional<double> until) {
    using namespace py::literals;
    std::vector<Comparison> rows;
    {
        const py::gil_scoped_release unlock;
        rows = compare(scene, {.integrators = integrators, .until = until, .on_progress = check_signals});
    }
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
    using Path = std::optional<std::filesystem::path>;
    py::class_<Guarded>(module, "Simulation")
        .def(py::init<Scene, int>())
        .def("run", guarded<std::optional<double>, std::optional<std::int64_t>, std::int64_t, Path>(run_to))
        .def("restart", guarded(&Simulation::restart))
        .def("edit", guarded<const Scene&>([](Simulation& self, const Scene& scene) {
                 self.apply(command::Edit{std::make_shared<Scene>(scene)});
             }))
        .def("time", guarded(&Simulation::time))
        .def("steps", guarded(&Simulation::steps))
        .def("hash", guarded(&Simulation::hash))
        .def("count", guarded(&Simulation::particle_count))
        .def("stable_step", guarded<std::size_t>(&Simulation::stable_step))
        .def("column", guarded<std::size_t, const std::string&>(column_of))
        .def("render", guarded<int, int, const Path&>([](Simulation& self, int width, int height, const Path& path) {
                 return picture_of(render(self, width, height), path);
             }));

    module.def("compare", compare_rows);
    module.def("render", [](const Scene& scene, int width, int height, const Path& path, std::optional<double> until,
                            const Texts& integrators) {
        Image last;
        {
            const py::gil_scoped_release unlock;
            render(scene,
                   {.width = width,
                    .height = height,
                    .race = {integrators},
                    .run = {.until = until, .on_progress = check_signals}},
                   [&](const Image& image) { last = image; });
        }
        return picture_of(last, path);
    });
    module.def("show", [](const Scene& scene, int width, int height, bool paused, const Texts& integrators,
                          const Path& state_file) {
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
