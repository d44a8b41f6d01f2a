#include "guarded_simulation.hpp"

#include "engine/engine.hpp"
#include "platform/pace.hpp"

namespace motes::python {
namespace {

/// Seconds after Ctrl-C. It is longer than a run's pieces, so that only a slow step is cut in the middle.
constexpr double grace = 0.3;

/// Whether a copy would cost about a hundredth of this time, or less.
bool is_cheap_to_copy(const Simulation& simulation, double seconds) {
    constexpr double bytes_per_second = 1e9;
    constexpr double bytes_per_system = 1e5;  // what its allocations are worth
    double allowance = seconds / 100 * bytes_per_second;
    for (std::size_t i = 0; i < simulation.scene().systems.size() && allowance > 0; ++i)
        allowance -= bytes_per_system + static_cast<double>(simulation.engine(i).bytes());
    return allowance > 0;
}

double time_of_latest_system(const Simulation& simulation) {
    double time = simulation.time();
    for (std::size_t i = 0; i < simulation.scene().systems.size(); ++i)
        time = std::max(time, simulation.engine(i).time());
    return time;
}

}  // namespace

Paths inputs_of(const Scene& scene, Paths scene_files) {
    std::ranges::move(files_named_by(scene), std::back_inserter(scene_files));
    return scene_files;
}

auto GuardedSimulation::take_turn(bool needs_state) -> Turn {
    if (needs_state && half_changed_)
        throw RunError("Ctrl-C stopped this simulation in the middle of a change, so its state is lost; restart() it");
    if (std::exchange(busy_, true)) throw RunError("this simulation is in the middle of a step");
    return {&busy_, [](bool* busy) { *busy = false; }};
}

void GuardedSimulation::run(std::optional<double> until, std::optional<std::int64_t> steps, std::int64_t every,
                            const std::optional<std::filesystem::path>& out, const Paths& scene_files) {
    const Turn turn = take_turn(true);
    if (steps && *steps < 0) throw InputError("'steps' must not be negative");
    if (every < 0) throw InputError("'every' must not be negative");
    if (until && !(*until >= simulation_.time() && *until < forever))
        throw InputError("'until' must be a time that has not passed");
    const auto work = [&] {
        const py::gil_scoped_release unlock;
        const auto exporter =
            out ? open_exporter(*out, {.sequence = every > 0, .inputs = inputs_of(simulation_.scene(), scene_files)})
                : nullptr;
        step_through({.until = until, .steps = steps, .every = every, .on_frame = [&](const Simulation& now) {
                          exporter ? exporter->add(now) : void();
                      }});
        if (exporter) exporter->finish();
    };
    interruptibly(work, grace);
}

/// An abandoned step changes nothing in a coupled system, but may leave other particles or systems ahead of the rest.
/// A copy from before it then stands in, if one was cheap.
void GuardedSimulation::step_through(RunOptions options) {
    const double start = time_of_latest_system(simulation_);
    std::optional<Simulation> copy;
    options.on_progress = check_signals;
    options.stepper = [&](std::int64_t steps) {
        if (is_cheap_to_copy(simulation_, last_piece_seconds_)) copy = simulation_;
        const Stopwatch stopwatch;
        simulation_.step(steps);
        last_piece_seconds_ = stopwatch.seconds();
        copy.reset();
    };
    try {
        motes::run(simulation_, options);
    } catch (const Abandoned&) {
        if (copy) simulation_ = std::move(*copy);
        half_changed_ =
            !simulation_.failures().empty() || time_of_latest_system(simulation_) > std::max(start, simulation_.time());
        throw;
    }
}

void GuardedSimulation::edit(const Scene& scene) {
    const Turn turn = take_turn(true);
    const auto edited = std::make_shared<const Scene>(scene);
    const auto work = [&] {
        try {
            simulation_.apply(command::Edit{edited});
        } catch (const Abandoned&) {
            half_changed_ = simulation_.shared_scene() == edited;
            throw;
        }
    };
    interruptibly(work, grace);
}

void GuardedSimulation::restart() {
    const Turn turn = take_turn(false);
    interruptibly([&] { simulation_.restart(); });
    half_changed_ = false;
}

}  // namespace motes::python
