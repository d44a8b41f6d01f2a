#include "cli/commands.hpp"
#include "io/cadence.hpp"
#include "io/film.hpp"

namespace motes::cli {

void render(const Options& options) {
    const LoadedScene loaded = open_scene(options);
    const Scene& scene = loaded.scene;
    if (options.out.empty() && !options.stats) throw InputError("render needs --out FILE or --stats");
    const Cadence cadence(options.out, scene, options.every, options.frame_rate);
    Progress progress;
    RenderOptions how{.race = options.race,
                      .backend = options.backend,
                      .threads = options.threads,
                      .run = {.until = options.until,
                              .steps = options.steps,
                              .every = cadence.every,
                              .on_progress = [&](double share) { progress.show(share); },
                              .frame_spacing = cadence.frame_spacing}};
    if (options.size) std::tie(how.width, how.height) = std::tuple_cat(*options.size);
    const auto film = options.out.empty() ? nullptr
                                          : open_film(options.out, cadence.every > 0, how.width, how.height,
                                                      cadence.frame_rate, inputs_of(options, scene));
    how.device = options.device;
    how.on_fallback = note;
    how.on_start = note_unstable_steps;
    how.on_end = [&](const Simulation& simulation, double seconds) {
        progress.clear();
        if (film) film->finish();
        if (options.stats && simulation.failures().empty()) print_stats(simulation, seconds);
    };
    motes::render(loaded, how, [&](const Image& image) { film ? film->add(image) : void(); });
}

}  // namespace motes::cli
