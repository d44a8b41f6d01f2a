#include <fmt/format.h>

#include <set>

#include "cli/commands.hpp"

namespace motes::cli {

void check_resumable(const Options& options, const LoadedScene& loaded) {
    if (!loaded.run) return;
    const auto refuse_if = [&](bool given, const char* flag, const char* cause) {
        if (!given) return;
        throw InputError(fmt::format("{}: {} cannot apply to a checkpoint, {}; give it to a run from the start",
                                     options.scene, flag, cause));
    };
    const auto is_another_seed = [&](const auto& entry) {
        return entry.first == "seed" && entry.second != loaded.scene.get("seed");
    };
    refuse_if(std::ranges::any_of(options.scene_overrides, is_another_seed), "--seed", "whose particles are drawn");
    refuse_if(options.scale != 1, "--scale", "whose particles are made");
    refuse_if(!options.race.integrators.empty() && options.command != "compare", "--integrators",
              "since a race starts at time 0");

    const bool ends_at_duration = !options.steps && !options.command.empty() && options.command != "check";
    if (!options.until && !ends_at_duration) return;
    const double end = options.until.value_or(loaded.scene.keys().duration);
    constexpr double within_rounding = 1 - 1e-14;
    if (end >= loaded.run->time * within_rounding) return;
    throw InputError(fmt::format("{}: the checkpoint is at t = {}, past {} {}; give a later --until, or --steps",
                                 options.scene, loaded.run->time, options.until ? "--until" : "the scene's duration of",
                                 end));
}

LoadedScene open_scene(const Options& options) {
    LoadedScene loaded = load_scene(options.scene);
    check_resumable(options, loaded);
    options.adjust(loaded.scene);
    std::set<std::string> notes(loaded.notes.begin(), loaded.notes.end());
    for (const System& system :
         options.command == "compare" ? std::vector<System>() : options.race.applied_to(loaded.scene).systems) {
        for (const std::string& text : system.notes()) notes.insert(text);
    }
    std::ranges::for_each(notes, note);
    return loaded;
}

}  // namespace motes::cli
