#include "arrays.hpp"
#include "engine/history.hpp"
#include "gl/driver_use.hpp"
#include "guarded_simulation.hpp"
#include "io/files.hpp"
#include "motes/checkpoint.hpp"
#include "motes/viewer.hpp"
#include "particles/shown_columns.hpp"

namespace motes::python {
namespace {

/// A method that passes its arguments on to `function`, after the simulation.
template <class... Arguments, class Function>
auto reading(Function function) {
    return [function](GuardedSimulation& self, Arguments... arguments) {
        return self.read([&](const Simulation& simulation) { return std::invoke(function, simulation, arguments...); });
    };
}

template <class... Arguments, class Function>
auto changing(Function function) {
    return [function](GuardedSimulation& self, Arguments... arguments) {
        return self.change([&](Simulation& simulation) { return function(simulation, arguments...); });
    };
}

SimulationOptions options_of(int threads, const std::string& backend, const std::string& device) {
    const BackendChoice choice = backend_named(backend);
    if (choice == BackendChoice::cpu) return {.threads = threads};
    struct Gpu {
        gl::DriverUse driver;
        std::shared_ptr<Backend> backend;
    };
    const auto gpu = std::make_shared<Gpu>();
    gpu->backend = gpu_backend(choice, device, warn);
    return {.threads = threads, .backend = {gpu, gpu->backend.get()}};
}

std::size_t index_of(std::int64_t system) {
    if (system < 0) throw InputError("there is no system " + std::to_string(system) + ": they count from 0", "system");
    return system;
}

py::array array_of(const ParticleView& view, const ShownColumn& column) {
    return view.visit([&]<class T>(const Particles<T>& p) {
        Column<T> scratch;
        return copy_of<T>(arrays_of({column}, p, view.time(), 0, p.count, scratch), p.count);
    });
}

py::array column_of(const Simulation& simulation, std::int64_t system, const std::string& name) {
    const ParticleView view = simulation.particles(index_of(system));
    if (name == "ids") return view.visit([](const auto& p) { return copy_of(p.id.data(), p.count); });
    Texts names{"ids"};
    for (const ShownColumn& column : columns_in_python()) {
        names.emplace_back(column.array);
        if (column.array != name) continue;
        if (!column.optional) return array_of(view, column);
        return interruptibly([&] { return array_of(Surroundings(simulation, system).particles(), column); });
    }
    throw unknown_word("column", name, names);
}

py::tuple pairs_of(const Simulation& simulation, double radius, std::int64_t system) {
    PairFinder finder;
    return copy_of(interruptibly([&] { return finder.find(simulation, radius, index_of(system)); }));
}

py::tuple pairs_among(const py::handle& positions, double radius, const py::handle& box, int threads) {
    const std::vector<Vec3> points = vectors_of(positions, "positions");
    const std::vector<double> sides = numbers_of(box, "box");
    if (sides.size() != 1 && sides.size() != 3) throw InputError("'box' must be one side or three", "box");
    PairFinder finder;
    return copy_of(interruptibly([&] {
        const py::gil_scoped_release unlock;
        return finder.find(points, radius, {sides.front(), sides[sides.size() / 2], sides.back()}, threads);
    }));
}

py::array emit(Simulation& simulation, const py::dict& lists, std::int64_t system) {
    const std::vector<std::uint64_t> ids = simulation.emit(particles_of(lists), index_of(system));
    return copy_of(ids.data(), ids.size());
}

void kill(Simulation& simulation, const py::handle& ids, std::int64_t system) {
    simulation.kill(ids_of(ids), index_of(system));
}

void set(Simulation& simulation, const py::handle& which, const py::dict& lists, std::int64_t system) {
    std::vector<std::uint64_t> ids = ids_of(which);
    NewParticles state = particles_of(lists, ids.size());
    simulation.set(std::move(ids), std::move(state.positions), std::move(state.velocities), index_of(system));
}

/// Visits the generators that are code, as emit() has left them. No archive holds their state.
void for_each_running(const Simulation& simulation, const std::function<void(Generator&)>& visit) {
    for (std::size_t system = 0; system < simulation.scene().systems.size(); ++system) {
        const Generators& generators = simulation.scene().systems[system].generators;
        for (std::size_t i = 0; i < generators.size(); ++i) {
            if (generators[i].is_own()) visit(simulation.engine(system).own_generators().running(i));
        }
    }
}

py::tuple take_apart(const Simulation& simulation) {
    std::vector<Generator> running;
    for_each_running(simulation, [&](const Generator& generator) { running.push_back(generator); });
    return py::make_tuple(Scene(simulation.scene()), py::bytes(to_run_state(simulation)), std::move(running));
}

GuardedSimulation put_together(Scene scene, std::string_view state, const std::vector<Generator>& running, int threads,
                               const std::string& backend, const std::string& device) {
    Simulation simulation = parse_run_state(state, std::move(scene), options_of(threads, backend, device));
    std::size_t next = 0;
    for_each_running(simulation, [&](Generator& generator) { generator.carry_on_from(running.at(next++)); });
    // A seek must come back to those states too.
    if (next > 0) simulation.history() = History(simulation.state(), false);
    return GuardedSimulation(std::move(simulation));
}

py::list compare_rows(const LoadedScene& loaded, const py::list& integrators, std::optional<double> until,
                      const std::optional<std::filesystem::path>& picture, const Paths& scene_files) {
    using namespace py::literals;
    if (picture && extension_of(*picture) != ".png") throw InputError("'plot' needs a name that ends in .png");
    if (picture) check_output(*picture, inputs_of(loaded.scene, scene_files));
    CompareOptions options{.integrators = choices_of(integrators), .until = until, .on_progress = check_signals};
    if (loaded.run) options.start = std::bind_front(&LoadedScene::start, &loaded);
    const std::vector<Comparison> rows = interruptibly([&] {
        const py::gil_scoped_release unlock;
        return compare(loaded.scene, options);
    });
    if (picture) {
        const gl::DriverUse driver;
        write_png(plot(rows, loaded.scene.view), *picture);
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

BackendChoice backend_named(const std::string& name) {
    const Texts names{"auto", "cpu", "gpu"};
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) throw unknown_word("backend", name, names);
    return static_cast<BackendChoice>(found - names.begin());
}

void warn(const std::string& text) {
    const py::gil_scoped_acquire lock;
    if (PyErr_WarnEx(PyExc_RuntimeWarning, text.c_str(), 2) != 0) throw py::error_already_set();
}

void bind_simulation(py::module_& module) {
    py::class_<GuardedSimulation>(module, "Simulation")
        .def(
            py::init([](const LoadedScene& loaded, int threads, const std::string& backend, const std::string& device) {
                return interruptibly([&] {
                    return GuardedSimulation(loaded.start(loaded.scene, options_of(threads, backend, device)));
                });
            }))
        .def(py::init(&put_together))
        .def("take_apart", reading(take_apart))
        .def("run", &GuardedSimulation::run)
        .def("seek", &GuardedSimulation::seek)
        .def("restart", &GuardedSimulation::restart)
        .def("edit", &GuardedSimulation::edit)
        .def("emit", changing<const py::dict&, std::int64_t>(emit))
        .def("kill", changing<const py::handle&, std::int64_t>(kill))
        .def("set", changing<const py::handle&, const py::dict&, std::int64_t>(set))
        .def("save", reading<const std::filesystem::path&, const Paths&>(
                         [](const Simulation& self, const std::filesystem::path& path, const Paths& scene_files) {
                             spare_inputs(path, inputs_of(self.scene(), scene_files));
                             save_checkpoint(self, path);
                         }))
        .def("copy", reading([](const Simulation& self) { return GuardedSimulation(self); }))
        .def("time", reading(&Simulation::time))
        .def("steps", reading(&Simulation::steps))
        .def("hash", reading(&Simulation::hash))
        .def("count", reading(&Simulation::particle_count))
        .def("pointer",
             reading([](const Simulation& self) { return self.pointer() ? to_python(*self.pointer()) : py::none(); }))
        .def("on_gpu",
             reading<std::size_t>([](const Simulation& self, std::size_t i) { return self.engine(i).on_gpu(); }))
        .def("stable_step", reading<std::size_t>([](const Simulation& self, std::size_t system) {
                 return interruptibly([&] { return self.stable_step(system); });
             }))
        .def("substeps", reading<std::size_t>(&Simulation::substeps))
        .def("worked_out", reading<std::size_t>(&Simulation::worked_out))
        .def("column", reading<std::int64_t, const std::string&>(column_of))
        .def("pairs", reading<double, std::int64_t>(pairs_of));
    module.def("pairs", pairs_among);
    module.def("compare", compare_rows);
}

}  // namespace motes::python
