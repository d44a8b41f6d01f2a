#include "cli/commands.hpp"

#ifdef MOTES_VIEWER
#include "gl/headless.hpp"
#include "gpu/gpu_backend.hpp"
#endif

namespace motes::cli {
namespace {

#ifdef MOTES_VIEWER
/// Starts OpenGL only if some system could use it, since that takes longer than many a whole run.
class Graphics {
public:
    Graphics(const Scene& scene, BackendChoice choice) {
        const auto shared = std::make_shared<const Scene>(scene);
        bool wanted = choice == BackendChoice::gpu;
        for (std::size_t i = 0; i < scene.systems.size() && !wanted; ++i)
            wanted = reason_against_gpu(Plan(shared, i, {}, {}), choice).empty();
        if (!wanted || (choice == BackendChoice::automatic && !gl::has_graphics_device())) return;
        try {
            backend = std::make_shared<GpuBackend>(context_.emplace().capabilities(), choice);
        } catch (const RunError&) {
            if (choice == BackendChoice::gpu) throw;
        }
    }

private:
    std::optional<gl::HeadlessContext> context_;

public:
    std::shared_ptr<Backend> backend;
};
#else
struct Graphics {
    Graphics(const Scene& /*scene*/, BackendChoice choice) {
        if (choice == BackendChoice::gpu) throw InputError("this build has no GPU back end");
    }
    std::shared_ptr<Backend> backend;
};
#endif

}  // namespace

void run(const Options& options) {
    Scene scene = load(options);
    if (options.out.empty() && !options.stats) throw InputError("run needs --out FILE, --out - or --stats");
    ExportOptions exporting = options.exporting;
    exporting.sequence = options.every > 0;
    exporting.inputs = inputs_of(options, scene);
    const std::unique_ptr<Exporter> exporter = options.out.empty() ? nullptr : open_exporter(options.out, exporting);
    const Graphics graphics(scene, options.backend);
    Simulation simulation(std::move(scene), {.threads = options.threads, .backend = graphics.backend});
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
