#include "cli/commands.hpp"

namespace motes::cli {
namespace {

std::shared_ptr<Backend> backend_for(const Options& options) {
#ifdef MOTES_VIEWER
    return gpu_backend(options.backend, options.device, note);
#else
    if (options.backend == BackendChoice::gpu || !options.device.empty())
        throw InputError("this build has no GPU back end");
    return {};
#endif
}

}  // namespace

void run(const Options& options) {
    const LoadedScene loaded = open_scene(options);
    if (options.out.empty() && !options.stats) throw InputError("run needs --out FILE, --out - or --stats");
    ExportOptions exporting = options.exporting;
    exporting.sequence = options.every > 0;
    exporting.inputs = inputs_of(options, loaded.scene);
    const std::unique_ptr<Exporter> exporter = options.out.empty() ? nullptr : open_exporter(options.out, exporting);
    Simulation simulation =
        loaded.start(loaded.scene, {.threads = options.threads, .backend = backend_for(options), .keeps_past = false});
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
