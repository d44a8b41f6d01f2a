#include "cli/commands.hpp"

#ifdef MOTES_VIEWER
#include "gl/devices.hpp"
#include "gl/headless.hpp"
#include "gpu/gpu_backend.hpp"
#endif

namespace motes::cli {
namespace {

#ifdef MOTES_VIEWER
/// Starts OpenGL only if some system could use it, since that takes longer than many a whole run.
class Graphics {
public:
    Graphics(const Scene& scene, const Options& options) {
        const bool is_asked_for = options.backend == BackendChoice::gpu || !options.device.empty();
        const bool is_there = gl::has_graphics_device() || !gl::device_wish({}).empty();
        if (!is_asked_for && !(is_there && wants_gpu(scene, options.backend))) return;
        try {
            backend =
                std::make_shared<GpuBackend>(context_.emplace(options.device).capabilities(), options.backend, note);
        } catch (const RunError& error) {
            if (is_asked_for) throw;
            note(std::string("all systems run on the CPU: ") + error.what());
        }
    }

private:
    std::optional<gl::HeadlessContext> context_;

public:
    std::shared_ptr<Backend> backend;
};
#else
struct Graphics {
    Graphics(const Scene& /*scene*/, const Options& options) {
        if (options.backend == BackendChoice::gpu || !options.device.empty())
            throw InputError("this build has no GPU back end");
    }
    std::shared_ptr<Backend> backend;
};
#endif

}  // namespace

void run(const Options& options) {
    const LoadedScene loaded = open_scene(options);
    const Scene& scene = loaded.scene;
    if (options.out.empty() && !options.stats) throw InputError("run needs --out FILE, --out - or --stats");
    ExportOptions exporting = options.exporting;
    exporting.sequence = options.every > 0;
    exporting.inputs = inputs_of(options, scene);
    const std::unique_ptr<Exporter> exporter = options.out.empty() ? nullptr : open_exporter(options.out, exporting);
    const Graphics graphics(scene, options);
    Simulation simulation = loaded.start(scene, {.threads = options.threads, .backend = graphics.backend});
    note_unstable_steps(simulation);

    Progress progress;
    const auto write = [&](const Simulation& now) { exporter ? exporter->add(now) : void(); };
    const double seconds = motes::run(simulation, {.until = options.until,
                                                   .steps = options.steps,
                                                   .every = options.every,
                                                   .on_frame = write,
                                                   .on_progress = [&](double share) { progress.show(share); }});
    progress.clear();
    if (exporter) exporter->finish();
    if (options.stats) print_stats(simulation, seconds);
}

}  // namespace motes::cli
