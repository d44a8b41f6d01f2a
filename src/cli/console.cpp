#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "engine/engine.hpp"
#include "engine/stability.hpp"
#include "platform/machine.hpp"

namespace motes::cli {

void Progress::show(double share) {
    const double seconds = stopwatch_.seconds();
    if (seconds < next_update_ || share <= 0 || !stderr_is_terminal()) return;
    next_update_ = seconds + 0.25;
    const auto left = static_cast<long>(std::min(seconds * (1 - share) / share + 1, 1e15));
    // Not fmt::print, which would throw, and so lose the run, if the terminal had just closed.
    std::fputs(fmt::format("\r{:3.0f}% done, {}:{:02} left\x1b[K", 100 * share, left / 60, left % 60).c_str(), stderr);
    showing_ = true;
}

void Progress::clear() {
    if (std::exchange(showing_, false)) std::fputs("\r\x1b[K", stderr);
}

void note(const std::string& text) { fmt::print(stderr, "note: {}\n", text); }

Paths inputs_of(const Options& options, const Scene& scene) {
    Paths inputs = files_named_by(scene);
    inputs.emplace_back(options.scene);
    return inputs;
}

void note_unstable_steps(const Simulation& simulation) {
    constexpr int most_noted = 8;
    const Scene& scene = simulation.scene();
    int noted = 0;
    for (std::size_t i = 0; i < scene.systems.size(); ++i) {
        const System& system = scene.systems[i];
        if (!is_unstable(scene, system, simulation.substeps(i))) continue;
        if (noted++ == most_noted) return note("more systems are unstable; see `motes check`");
        note(fmt::format("system {} ({}): {}", i, system.integrator.name,
                         describe_stability(scene, system, simulation.substeps(i))));
    }
}

void print_stats(const Simulation& simulation, double seconds) {
    const std::size_t systems = simulation.scene().systems.size();
    std::size_t on_gpu = 0;
    for (std::size_t i = 0; i < systems; ++i) on_gpu += simulation.engine(i).on_gpu() ? 1 : 0;
    const std::string device =
        on_gpu > 0 ? ", \"device\": " + nlohmann::json(simulation.options().backend->device()).dump() : "";
    fmt::print(
        stderr,
        R"({{"particles": {}, "particle_steps": {:.0f}, "seconds": {:.9f}, "backend": "{}", "hash": "{:016x}"{}}})"
        "\n",
        simulation.particle_count(), simulation.particle_steps(), seconds,
        on_gpu == 0         ? "cpu"
        : on_gpu == systems ? "gpu"
                            : "mixed",
        simulation.hash(), device);
}

}  // namespace motes::cli
