#include "cli/commands.hpp"
#include "cli/signals.hpp"

namespace motes::cli {
namespace {

/// The step that is nearest to where the options end the run.
std::optional<std::int64_t> last_step(const Options& options, const LoadedScene& loaded) {
    const SavedRun start = loaded.run.value_or(SavedRun{});
    if (options.steps) return start.steps + *options.steps;
    if (!options.until) return {};
    Scene scene = loaded.scene;
    options.adjust(scene);
    const double steps = (*options.until - start.time) / scene.keys().dt;
    return start.steps + static_cast<std::int64_t>(std::min(steps + 0.5, 1e15));
}

}  // namespace

void view(const Options& options) {
    const LoadedScene loaded = load_scene(options.scene.empty() ? "fountain" : options.scene);
    check_resumable(options, loaded);
    std::ranges::for_each(loaded.notes, note);
    if (!options.state_file.empty()) check_output(options.state_file, inputs_of(options, loaded.scene));
    ViewerOptions viewer{.paused = options.paused,
                         .panel = !options.no_panel,
                         .scene_list = options.scene.empty(),
                         .plots = options.plots,
                         .race = options.race,
                         .backend = options.backend,
                         .threads = options.threads,
                         .pause_at_step = last_step(options, loaded),
                         .adjust = [&](Scene& scene) { options.adjust(scene); },
                         .on_tick = throw_if_signalled,
                         .state_file = options.state_file,
                         .device = options.device};
    if (options.size) std::tie(viewer.width, viewer.height) = std::tuple_cat(*options.size);
    if (options.stats) viewer.on_close = print_stats;
    show(loaded, viewer);
}

}  // namespace motes::cli
