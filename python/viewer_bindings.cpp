#include <fmt/format.h>

#include "arrays.hpp"
#include "gl/driver_use.hpp"
#include "guarded_simulation.hpp"
#include "io/cadence.hpp"
#include "io/film.hpp"
#include "motes/viewer.hpp"
#include "own_code.hpp"
#include "viewer/controls.hpp"

namespace motes::python {
namespace {

using Path = std::filesystem::path;

RenderOptions render_options(std::pair<int, int> size, Race race, const std::string& backend, std::string device,
                             std::optional<double> until, std::int64_t every, std::optional<double> fps, Paths inputs) {
    if (every < 0) throw InputError("'every' must not be negative");
    return {.width = size.first,
            .height = size.second,
            .race = std::move(race),
            .backend = backend_named(backend),
            .run = {.until = until, .every = every, .on_progress = check_signals},
            .fps = fps,
            .device = std::move(device),
            .on_fallback = warn,
            .inputs = std::move(inputs),
            .on_cut_short = [](const std::string& kept) {
                const py::gil_scoped_acquire lock;
                PySys_FormatStderr("motes: interrupted; kept %s\n", kept.c_str());
            }};
}

/// Whether the output is a film. Throws InputError if the run, which is at `now`, has no way to go for it.
bool check_film(const Scene& scene, double now, const Path& path, const RenderOptions& options) {
    check_until(options.run.until, now);
    if ((options.fps || options.run.every > 0) && path.empty())
        throw InputError("'fps' and 'every' need a path for the film");
    const bool is_film = Cadence(path, scene, options.run.every, options.fps).every > 0;
    if (is_film && !options.run.until && now > 0 && now >= scene.keys().duration)
        throw InputError(fmt::format("a film from t = {:.9g} needs 'until', since the scene's duration is over", now));
    return is_film;
}

Image draw_scene(const LoadedScene& loaded, const Path& path, const RenderOptions& options) {
    check_film(loaded.scene, loaded.run ? loaded.run->time : 0, path, options);
    const gl::DriverUse driver;
    return interruptibly([&] {
        const py::gil_scoped_release unlock;
        return render(loaded, path, options);
    });
}

Image draw_simulation(GuardedSimulation& guarded, const Path& path, const RenderOptions& options) {
    const gl::DriverUse driver;
    Image image;
    guarded.advance([&](Simulation& simulation) {
        if (check_film(simulation.scene(), simulation.time(), path, options) || options.run.until) {
            image = render(simulation, path, options);
            return;
        }
        const auto file = path.empty() ? nullptr
                                       : open_film(path, false, options.width, options.height, 1,
                                                   inputs_of(simulation.scene(), options.inputs));
        image = render(std::as_const(simulation), options.width, options.height, options.device, warn);
        if (file) file->add(image);
    });
    return image;
}

ViewerOptions viewer_options(std::pair<int, int> size, Race race, const std::string& backend, std::string device,
                             bool paused, Path state_file) {
    return {.width = size.first,
            .height = size.second,
            .paused = paused,
            .race = std::move(race),
            .backend = backend_named(backend),
            .on_tick = [] { check_signals(); },
            .state_file = std::move(state_file),
            .device = std::move(device)};
}

template <class Subject>
void open_window(Subject& subject, const Scene& scene, const ViewerOptions& options, const Paths& scene_files) {
    static bool is_open = false;
    if (!options.state_file.empty()) check_output(options.state_file, inputs_of(scene, scene_files));
    if (std::exchange(is_open, true)) throw RunError("a window is open already");
    const std::shared_ptr<void> closes(nullptr, [](void*) { is_open = false; });
    const py::gil_scoped_release unlock;
    show(subject, options);
}

/// The callbacks take no simulation, since Python has it already. Either may be None.
void show_simulation(GuardedSimulation& guarded, ViewerOptions options, const Paths& scene_files,
                     const py::object& on_frame, const py::object& on_controls) {
    PendingExit exit;
    const auto calling = [&](const py::object& callback) -> std::function<void(Simulation&)> {
        if (callback.is_none()) return {};
        return [&](Simulation& /*the same*/) {
            const py::gil_scoped_acquire lock;
            guarded.lend([&] { exit.watch(callback); });
        };
    };
    options.on_frame = calling(on_frame);
    options.on_controls = calling(on_controls);
    options.on_tick = [&] {
        exit.raise();
        check_signals();
    };
    guarded.change([&](Simulation& simulation) { open_window(simulation, simulation.scene(), options, scene_files); });
    exit.raise();
}

Scene scene_of(const py::handle& points, const py::handle& colors, const py::handle& values, const py::handle& sizes) {
    PointStyle style;
    if (!colors.is_none()) style.colors = vectors_of(colors, "colors");
    if (!values.is_none()) style.values = numbers_of(values, "values");
    if (!sizes.is_none()) style.sizes = numbers_of(sizes, "sizes");
    return scene_of_points(vectors_of(points, "points"), style);
}

}  // namespace

void bind_viewer(py::module_& module) {
    py::module_::import("os").attr("register_at_fork")(py::arg("before") =
                                                           py::cpp_function(gl::DriverUse::stop_drivers));
    module.def("scene_of_points", scene_of);
    py::class_<Race>(module, "Race").def(py::init([](const py::list& integrators, bool equal_work, bool side_by_side) {
        return Race{choices_of(integrators), equal_work, side_by_side};
    }));

    py::class_<Image>(module, "Image")
        .def("pixels",
             [](const Image& self) {
                 return copy_of(self.pixels.data(), self.pixels.size()).reshape({self.height, self.width, 4});
             })
        .def("png", [](const Image& self) { return py::bytes(encode_png(self)); });
    py::class_<RenderOptions>(module, "RenderOptions").def(py::init(&render_options));
    module.def("render", draw_scene);
    module.def("render", draw_simulation);

    py::class_<ViewerOptions>(module, "ViewerOptions").def(py::init(&viewer_options));
    module.def("show", [](const LoadedScene& loaded, const ViewerOptions& options, const Paths& scene_files) {
        open_window(loaded, loaded.scene, options, scene_files);
    });
    module.def("show", show_simulation);
    py::class_<Controls>(module, "Controls")
        .def(py::init())
        .def("slider", &Controls::slider)
        .def("whole_slider", &Controls::whole_slider)
        .def("checkbox", &Controls::checkbox)
        .def("color",
             [](Controls& self, const std::string& label, const py::handle& value) {
                 return to_python(self.color(label, vectors_of(value, label).at(0)));
             })
        .def("combo", &Controls::combo)
        .def("button", &Controls::button)
        .def_static("text", Controls::text)
        .def("changed", &Controls::changed);
}

}  // namespace motes::python
