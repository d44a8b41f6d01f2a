#include <algorithm>
#include <cmath>

#include "cli/commands.hpp"
#include "io/film.hpp"
#include "io/frame_names.hpp"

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
    const Scene scene = load(options);
    if (options.out.empty() && !options.stats) throw InputError("render needs --out FILE or --stats");
    catch_interrupts();
    const Cadence cadence = cadence_of(options, scene);
    Progress progress;
    RenderOptions how{.race = options.race,
                      .backend = options.backend,
                      .threads = options.threads,
                      .run = {.until = options.until,
                              .steps = options.steps,
                              .every = cadence.every,
                              .on_progress = [&](double share) { progress.show(share); }}};
    if (options.size) std::tie(how.width, how.height) = std::tuple_cat(*options.size);
    const auto film = options.out.empty()
                          ? nullptr
                          : open_film(options.out, cadence.every > 0, how.width, how.height, cadence.frame_rate);
    how.on_start = note_unstable_steps;
    how.on_end = [&](const Simulation& simulation, double seconds) {
        progress.clear();
        if (film) film->finish();
        if (options.stats && simulation.failures().empty()) print_stats(simulation, seconds);
    };
    motes::render(scene, how, [&](const Image& image) { film ? film->add(image) : void(); });
}

}  // namespace motes::cli
