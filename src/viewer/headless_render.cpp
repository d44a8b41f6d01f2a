#include "gl/headless.hpp"
#include "gpu/gpu_backend.hpp"
#include "motes/viewer.hpp"
#include "render/framing.hpp"
#include "viewer/offscreen_renderer.hpp"

namespace motes {

Image render(const Simulation& simulation, int width, int height, const std::string& device,
             const OnFallback& on_fallback) {
    const gl::HeadlessContext context(device);
    Renderer renderer(context.capabilities(), on_fallback);
    Frame frame;
    frame.capture(simulation, simulation.scene().view, {}, context.capabilities());
    return OffscreenRenderer(renderer).photograph(frame, first_camera(simulation), {width, height});
}

void render(const LoadedScene& given, const RenderOptions& options, const OnPicture& on_picture) {
    const Scene scene = options.race.applied_to(given.scene);
    const gl::HeadlessContext context(options.device);
    Renderer renderer(context.capabilities(), options.on_fallback);
    OffscreenRenderer offscreen(renderer);
    Simulation simulation(scene,
                          {options.threads, wants_previous_positions(scene),
                           std::make_shared<GpuBackend>(context.capabilities(), options.backend, options.on_fallback),
                           options.abandoned});
    if (options.on_start) options.on_start(simulation);
    const bool frames_the_end = options.run.every == 0 && !scene.view.has("camera") && !scene.view.has("height");
    Camera camera = frames_the_end ? Camera(scene.view) : first_camera(simulation);
    Trails trails;
    trails.record(simulation);
    Frame frame;

    RunOptions how = options.run;
    how.stop_at_failure = false;
    how.stepper = [&](std::int64_t steps) {
        while (steps > 0) {
            const std::int64_t part = std::min(steps, trails.steps_until_due(simulation));
            simulation.step(part);
            trails.record(simulation);
            steps -= part;
        }
    };
    // A slow film shows one step in several frames.
    Image picture;
    how.on_frame = [&, drawn = std::int64_t{-1}](const Simulation& now) mutable {
        if (std::exchange(drawn, now.steps()) != now.steps()) {
            if (frames_the_end) camera.fit(bounds_of(now, trails));
            frame.capture(now, scene.view, trails, context.capabilities());
            picture = offscreen.photograph(frame, camera, {options.width, options.height}, options.race.panes());
        }
        on_picture(picture);
    };
    const double seconds = run(simulation, how);
    if (options.on_end) options.on_end(simulation, seconds);
    for (const Failure& failure : simulation.failures()) throw RunError(simulation.explain(failure));
}

}  // namespace motes
