#include "cli/commands.hpp"

namespace motes::cli {

void render(const Options& options) {
    const LoadedScene loaded = open_scene(options);
    if (options.out.empty() && !options.stats) throw InputError("render needs --out FILE or --stats");
    Progress progress;
    const auto on_end = [&](const Simulation& simulation, double seconds) {
        progress.clear();
        if (options.stats && simulation.failures().empty()) print_stats(simulation, seconds);
    };
    RunOptions span{.until = options.until, .steps = options.steps, .every = options.every};
    span.on_progress = [&](double share) { progress.show(share); };
    RenderOptions how{.race = options.race,
                      .backend = options.backend,
                      .threads = options.threads,
                      .run = span,
                      .fps = options.frame_rate,
                      .on_end = on_end,
                      .on_start = note_unstable_steps,
                      .device = options.device,
                      .on_fallback = note};
    if (options.size) std::tie(how.width, how.height) = std::tuple_cat(*options.size);
    motes::render(loaded, options.out, how);
}

}  // namespace motes::cli
