#include "motes/run.hpp"

#include "core/pace.hpp"

namespace motes {

std::int64_t RunOptions::total_steps(const Simulation& simulation) const {
    if (steps) return *steps;
    const double end = until.value_or(simulation.scene().real("duration"));
    const std::int64_t whole = simulation.steps_before(end);
    return whole + (simulation.needs_short_step(end) ? 1 : 0);
}

double run(Simulation& simulation, const RunOptions& options) {
    const double end = options.until.value_or(simulation.scene().real("duration"));
    const std::int64_t whole = options.steps ? *options.steps : simulation.steps_before(end);
    const std::int64_t total = options.total_steps(simulation);
    double seconds = 0;
    Pace pace(0.2);
    for (std::int64_t done = 0;;) {
        if (done == total && !options.steps) simulation.run_until(end);
        if (const auto failures = simulation.failures(); options.stop_at_failure && !failures.empty()) {
            throw RunError(simulation.explain(std::ranges::min(failures, {}, &Failure::time)));
        }
        const bool is_frame = options.every > 0 ? done % options.every == 0 : done == total;
        if (is_frame && options.on_frame) options.on_frame(simulation);
        if (done == total) return seconds;
        if (options.on_progress) options.on_progress(static_cast<double>(done) / static_cast<double>(total));

        std::int64_t steps = std::min(pace.steps(), whole - done);
        if (options.every > 0) steps = std::min(steps, options.every - done % options.every);
        const Stopwatch stopwatch;
        if (steps == 0) {
            simulation.run_until(end);
            steps = 1;
        } else if (options.stepper) {
            options.stepper(steps);
        } else {
            simulation.step(steps);
        }
        seconds += stopwatch.seconds();
        pace.record(steps, stopwatch.seconds());
        done += steps;
    }
}

}  // namespace motes
