#include "cli/commands.hpp"
#include "cli/signals.hpp"

namespace motes::cli {

void view(const Options& options) {
    const LoadedScene loaded = load_scene(options.scene.empty() ? "fountain" : options.scene);
    std::ranges::for_each(loaded.notes, note);
    if (!options.state_file.empty()) check_output(options.state_file, inputs_of(options, loaded.scene));
    ViewerOptions viewer{.paused = options.paused,
                         .panel = !options.no_panel,
                         .scene_list = options.scene.empty(),
                         .plots = options.plots,
                         .race = options.race,
                         .backend = options.backend,
                         .threads = options.threads,
                         .pause_at_step = options.steps,
                         .adjust = [&](Scene& scene) { options.adjust(scene); },
                         .on_tick = throw_if_signalled,
                         .state_file = options.state_file,
                         .device = options.device};
    if (options.size) std::tie(viewer.width, viewer.height) = std::tuple_cat(*options.size);
    if (options.until) {
        Scene scene = loaded.scene;
        options.adjust(scene);
        viewer.pause_at_step = static_cast<std::int64_t>(std::min(*options.until / scene.real("dt") + 0.5, 1e15));
    }
    if (options.stats) viewer.on_close = print_stats;
    show(loaded, viewer);
}

}  // namespace motes::cli
