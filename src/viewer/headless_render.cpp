#include "gpu/headless_backend.hpp"
#include "io/cadence.hpp"
#include "io/film.hpp"
#include "motes/export.hpp"
#include "motes/viewer.hpp"
#include "platform/abandonment.hpp"
#include "render/framing.hpp"
#include "viewer/finally.hpp"
#include "viewer/offscreen_renderer.hpp"

namespace motes {
namespace {

/// A context and what draws in it. It is current while this lives.
class Canvas {
public:
    Canvas(BackendChoice choice, const std::string& device, const OnFallback& on_fallback)
        : backend_(make_headless_backend(choice, device, on_fallback)),
          renderer_(backend_->capabilities, on_fallback) {}

    /// For a simulation that is to be drawn here.
    SimulationOptions options_for(const Scene& scene, int threads, const std::atomic<bool>* abandoned) const {
        return {threads, wants_previous_positions(scene), backend_, abandoned};
    }

    Image draw(const Simulation& simulation, const Trails& trails, const Camera& camera, glm::ivec2 size,
               std::size_t panes = 1) {
        frame_.capture(simulation, simulation.scene().view, trails, backend_->capabilities);
        return offscreen_.photograph(frame_, camera, size, panes);
    }
    Image chart(const std::vector<Plot>& plots, const View& view) { return offscreen_.chart(plots, view); }

private:
    std::shared_ptr<GpuBackend> backend_;
    gl::Current current_{backend_->context};
    Renderer renderer_;
    OffscreenRenderer offscreen_{renderer_};
    Frame frame_;
};

/// Goes on to `goal`, and stops wherever a trail needs a point.
void step_with_trails(Simulation& simulation, Trails& trails, std::int64_t goal) {
    for (trails.record(simulation); simulation.steps() < goal; trails.record(simulation))
        simulation.step(std::min(goal - simulation.steps(), trails.steps_until_due(simulation)));
}

/// Those that lead to the present, from a replay. None if that would take more than a few seconds, or ends elsewhere,
/// as under a force whose variables have changed since.
Trails trails_so_far(const Simulation& simulation) {
    constexpr double most_particle_substeps = 3e8;
    double length = 0;
    double work = 0;
    for (std::size_t i = 0; i < simulation.scene().systems.size(); ++i) {
        length = std::max(length, simulation.scene().systems[i].keys().trail);
        work += simulation.engine(i).particle_steps() * static_cast<double>(simulation.substeps(i));
    }
    Trails trails;
    if (length == 0 || simulation.steps() == simulation.earliest_step() || work > most_particle_substeps) return trails;
    const auto known = static_cast<double>(simulation.steps() - simulation.earliest_step());
    Simulation replay = simulation;
    replay.seek(simulation.steps() - std::llround(std::min(std::ceil(length / simulation.dt()), known)));
    step_with_trails(replay, trails, simulation.steps());
    return replay.hash() == simulation.hash() ? trails : Trails();
}

/// Which steps become pictures, and where those go.
struct Output {
    Output(const std::filesystem::path& path, const Scene& scene, const RenderOptions& options, Paths inputs = {})
        : cadence(path, scene, options.run.every, options.fps) {
        if (path.empty()) return;
        for (const Paths& more : {options.inputs, files_named_by(scene)})
            inputs.insert(inputs.end(), more.begin(), more.end());
        film = open_film(path, cadence.every > 0, options.width, options.height, cadence.frame_rate, inputs);
    }

    Cadence cadence;
    std::unique_ptr<Film> film;
};

Image draw_run(Canvas& canvas, Simulation& simulation, Trails trails, const RenderOptions& options,
               const Output& output, const OnPicture& on_picture) {
    if (options.on_start) options.on_start(simulation);
    const View& view = simulation.scene().view;
    const bool frames_the_end = output.cadence.every == 0 && !view.keys().camera && !view.keys().height;
    Camera camera = frames_the_end ? Camera(view) : first_camera(simulation);
    trails.record(simulation);

    RunOptions how = options.run;
    how.every = output.cadence.every;
    if (output.cadence.frame_spacing) how.frame_spacing = output.cadence.frame_spacing;
    how.stop_at_failure = false;
    how.stepper = [&](std::int64_t steps) { step_with_trails(simulation, trails, simulation.steps() + steps); };
    // A slow film shows one step in several frames.
    Image picture;
    how.on_frame = [&, drawn = std::int64_t{-1}](const Simulation& now) mutable {
        if (std::exchange(drawn, now.steps()) != now.steps()) {
            if (frames_the_end) camera.fit(bounds_of(now, trails));
            picture = canvas.draw(now, trails, camera, {options.width, options.height}, options.race.panes());
        }
        if (output.film) output.film->add(picture);
        if (on_picture) on_picture(picture);
    };
    double seconds = 0;
    try {
        seconds = run(simulation, how);
    } catch (...) {
        const std::string kept = output.film && options.on_cut_short ? output.film->cut_short() : "";
        if (!kept.empty()) options.on_cut_short(kept);
        throw;
    }
    if (output.film) output.film->finish();
    if (options.on_end) options.on_end(simulation, seconds);
    for (const Failure& failure : simulation.failures()) throw RunError(simulation.explain(failure));
    return picture;
}

Image draw_scene(const LoadedScene& loaded, const std::filesystem::path& path, const RenderOptions& options,
                 const OnPicture& on_picture) {
    const Scene scene = options.race.applied_to(loaded.scene);
    const Output output(path, scene, options, {loaded.path});
    Canvas canvas(options.backend, options.device, options.on_fallback);
    const SimulationOptions how = canvas.options_for(scene, options.threads, options.abandoned);
    Simulation simulation = options.race.integrators.empty() ? loaded.start(scene, how) : Simulation(scene, how);
    return draw_run(canvas, simulation, {}, options, output, on_picture);
}

Image draw_simulation(Simulation& simulation, const std::filesystem::path& path, const RenderOptions& options,
                      const OnPicture& on_picture) {
    if (!options.race.integrators.empty()) throw InputError("a race starts at time 0; render the simulation's scene");
    const Output output(path, simulation.scene(), options);
    Canvas canvas(choice_for(simulation, options.backend), options.device, options.on_fallback);
    Trails trails = trails_so_far(simulation);
    const SimulationOptions own = simulation.options();
    const int threads = options.threads > 0 ? options.threads : own.threads;
    simulation = Simulation(simulation, canvas.options_for(simulation.scene(), threads, options.abandoned));
    Image picture;
    try_finally([&] { picture = draw_run(canvas, simulation, std::move(trails), options, output, on_picture); },
                [&] {
                    const Abandonment shield(Abandonment::none);
                    simulation = Simulation(simulation, own);
                });
    return picture;
}

}  // namespace

void render(const LoadedScene& scene, const RenderOptions& options, const OnPicture& on_picture) {
    draw_scene(scene, {}, options, on_picture);
}

void render(Simulation& simulation, const RenderOptions& options, const OnPicture& on_picture) {
    draw_simulation(simulation, {}, options, on_picture);
}

Image render(const LoadedScene& scene, const std::filesystem::path& path, const RenderOptions& options) {
    return draw_scene(scene, path, options, {});
}

Image render(Simulation& simulation, const std::filesystem::path& path, const RenderOptions& options) {
    return draw_simulation(simulation, path, options, {});
}

Image render(const Simulation& simulation, int width, int height, const std::string& device,
             const OnFallback& on_fallback) {
    // Particles on a GPU belong to another context.
    std::optional<Simulation> on_cpu;
    if (simulation.options().backend) {
        SimulationOptions options = simulation.options();
        options.backend = nullptr;
        on_cpu.emplace(simulation, options);
    }
    return Canvas(BackendChoice::cpu, device, on_fallback)
        .draw(on_cpu ? *on_cpu : simulation, trails_so_far(simulation), first_camera(simulation), {width, height});
}

Image plot(const std::vector<Comparison>& rows, const View& view) {
    return Canvas(BackendChoice::cpu, {}, {}).chart(plots_of(rows), view);
}

}  // namespace motes
