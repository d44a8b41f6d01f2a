#include "guarded_simulation.hpp"

#include <fmt/format.h>

#include "engine/history.hpp"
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
    allowance -= static_cast<double>(simulation.history().log().size() * sizeof(LoggedCommand));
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

void check_until(std::optional<double> until, double now) {
    if (until && !(*until >= now && *until < forever))
        throw InputError(fmt::format("'until' must be a time that has not passed, and it is now {:.9g}", now));
}

auto GuardedSimulation::take_turn(bool needs_state) -> Turn {
    if (needs_state && half_changed_)
        throw RunError("Ctrl-C stopped this simulation in the middle of a change, so its state is lost; restart() it");
    if (lent_to_ && lent_to_ != std::this_thread::get_id())
        throw RunError("this simulation is in a window, and only its callbacks may use it");
    if (std::exchange(busy_, true)) throw RunError("this simulation is in the middle of a step");
    return {&busy_, [](bool* busy) { *busy = false; }};
}

void GuardedSimulation::lend(const std::function<void()>& borrower) {
    lent_to_ = std::this_thread::get_id();
    busy_ = false;
    const std::shared_ptr<void> take_back(nullptr, [this](void*) {
        lent_to_.reset();
        busy_ = true;
    });
    borrower();
}

/// An abandoned step changes nothing in a coupled system, but may leave other particles or systems ahead of the rest.
void GuardedSimulation::advance(const std::function<void(Simulation&)>& work) {
    const Turn turn = take_turn(true);
    const double start = time_of_latest_system(simulation_);
    const auto watched = [&] {
        try {
            const py::gil_scoped_release unlock;
            work(simulation_);
        } catch (const Abandoned&) {
            half_changed_ = !simulation_.failures().empty() ||
                            time_of_latest_system(simulation_) > std::max(start, simulation_.time());
            throw;
        }
    };
    interruptibly(watched, grace);
}

void GuardedSimulation::run(std::optional<double> until, std::optional<std::int64_t> steps, std::int64_t every,
                            const std::optional<std::filesystem::path>& out, const Paths& scene_files) {
    if (steps && *steps < 0) throw InputError("'steps' must not be negative");
    if (every < 0) throw InputError("'every' must not be negative");
    advance([&](const Simulation& simulation) {
        check_until(until, simulation.time());
        const auto exporter =
            out ? open_exporter(*out, {.sequence = every > 0, .inputs = inputs_of(simulation.scene(), scene_files)})
                : nullptr;
        if (exporter) exporter->check(simulation.scene());
        step_through({.until = until, .steps = steps, .every = every, .on_frame = [&](const Simulation& now) {
                          exporter ? exporter->add(now) : void();
                      }});
        if (exporter) exporter->finish();
    });
}

/// Simulation::seek() in two halves, so that the replay answers Ctrl-C as any run does.
void GuardedSimulation::seek(std::int64_t step) {
    advance([&](Simulation& simulation) {
        // This refuses a step that is too early, and has snapshots kept.
        simulation.seek(step < simulation.earliest_step() ? step : simulation.steps());
        simulation.history().jump_near(simulation.state(), step);
    });
    advance([&](const Simulation& simulation) { step_through({.steps = step - simulation.steps()}); });
}

/// A copy from before an abandoned step stands in for it, if one was cheap.
void GuardedSimulation::step_through(RunOptions options) {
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
