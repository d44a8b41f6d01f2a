#include "cli/commands.hpp"
#include "gl/headless.hpp"
#include "gpu/gpu_backend.hpp"
#include "io/files.hpp"
#include "io/film.hpp"
#include "viewer/studio.hpp"

namespace motes::cli {
namespace {

struct Cadence {
    std::int64_t every;
    double frame_rate;
};

/// Whichever of --every and --fps is missing is chosen so that a film plays at the viewer's pace.
Cadence cadence_of(const Options& options, const Scene& scene) {
    const View& view = scene.view;
    const double steps_per_second =
        view.has("refresh") ? 1 / std::max(view.real("refresh"), 1e-3) : view.real("speed") / scene.real("dt");
    const double nearest = std::clamp(std::round(steps_per_second / options.frame_rate.value_or(30)), 1.0, 1e15);
    const std::int64_t every = options.every > 0          ? options.every
                               : is_video(options.out)    ? static_cast<std::int64_t>(nearest)
                               : is_numbered(options.out) ? 1
                                                          : 0;
    return {every, options.frame_rate.value_or(std::clamp(steps_per_second / static_cast<double>(every), 5.0, 50.0))};
}

}  // namespace

void render(const Options& options) {
    const Scene scene = options.race.applied_to(load(options));
    if (options.out.empty() && !options.stats) throw InputError("render needs --out FILE or --stats");
    catch_interrupts();
    const auto [width, height] = options.size.value_or(std::array{1280, 720});
    const glm::ivec2 size(width, height);
    const Cadence cadence = cadence_of(options, scene);
    const std::unique_ptr<Film> film =
        options.out.empty() ? nullptr : open_film(options.out, cadence.every > 0, size.x, size.y, cadence.frame_rate);

    const gl::HeadlessContext context;
    Renderer renderer(context.capabilities());
    Studio studio(renderer);
    Simulation simulation(scene, {options.threads, wants_previous_positions(scene),
                                  std::make_shared<GpuBackend>(context.capabilities(), options.backend)});
    const bool frames_the_end = cadence.every == 0 && !scene.view.has("camera") && !scene.view.has("height");
    Camera camera = frames_the_end ? Camera(scene.view) : first_camera(simulation);
    Trails trails;
    trails.record(simulation);
    Frame frame;

    const auto step = [&](std::int64_t steps) {
        for (std::int64_t part = 0; steps > 0; steps -= part) {
            simulation.step(part = std::min(steps, trails.steps_until_due(simulation)));
            trails.record(simulation);
        }
    };
    const auto shoot = [&](const Simulation& now) {
        if (frames_the_end) camera.fit(bounds_of(now, trails));
        frame.capture(now, scene.view, trails, context.capabilities());
        const Image image = studio.photograph(frame, camera, size, options.race.panes());
        if (film) film->add(image);
    };
    Progress progress;
    // A picture of a race is worth having even when one runner has blown up.
    const double seconds = motes::run(simulation, {options.until, options.steps, cadence.every, false, shoot,
                                                   [&](double share) { progress.show(share); }, step});
    progress.clear();
    if (film) film->finish();
    for (const Failure& failure : simulation.failures()) throw RunError(simulation.explain(failure));
    if (options.stats) print_stats(simulation, seconds);
}

}  // namespace motes::cli
