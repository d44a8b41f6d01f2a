#include "motes/run.hpp"

#include <limits>

#include "platform/pace.hpp"

namespace motes {
namespace {

/// The step of each frame, counted from the start of the run.
class FrameSchedule {
public:
    static constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

    /// `length` is in steps too, but counts only the share taken of a shortened one.
    FrameSchedule(const RunOptions& options, std::int64_t total, double length)
        : options_(options), total_(total), length_(length) {}

    std::int64_t step_of(std::int64_t frame) const {
        if (options_.every <= 0) return frame == 0 ? total_ : never;
        if (!options_.frame_spacing) return frame <= total_ / options_.every ? frame * options_.every : never;
        if (frame == 0) return 0;
        constexpr double past_rounding = 1 + 1e-12;
        const double step = static_cast<double>(frame * options_.every) * *options_.frame_spacing * past_rounding;
        return step < length_ ? static_cast<std::int64_t>(step) : never;
    }

private:
    const RunOptions& options_;
    std::int64_t total_;
    double length_;
};

}  // namespace

std::int64_t RunOptions::total_steps(const Simulation& simulation) const {
    if (steps) return *steps;
    const double end = until.value_or(simulation.scene().keys().duration);
    const std::int64_t whole = simulation.steps_before(end);
    return whole + (simulation.needs_short_step(end) ? 1 : 0);
}

double run(Simulation& simulation, const RunOptions& options) {
    const double end = options.until.value_or(simulation.scene().keys().duration);
    const std::int64_t whole = options.steps ? *options.steps : simulation.steps_before(end);
    const std::int64_t total = options.total_steps(simulation);
    const double length = total == whole ? static_cast<double>(total) : (end - simulation.time()) / simulation.dt();
    const FrameSchedule schedule(options, total, length);
    double seconds = 0;
    Pace pace(0.2);
    for (std::int64_t done = 0, frame = 0;;) {
        if (done == total && !options.steps) simulation.run_until(end);
        if (const auto failures = simulation.failures(); options.stop_at_failure && !failures.empty()) {
            throw RunError(simulation.explain(std::ranges::min(failures, {}, &Failure::time)));
        }
        if (schedule.step_of(frame) == done) {
            if (options.on_frame) options.on_frame(simulation);
            ++frame;
        }
        if (done == total) return seconds;
        if (options.on_progress) options.on_progress(static_cast<double>(done) / static_cast<double>(total));
        if (schedule.step_of(frame) == done) continue;

        std::int64_t steps = std::min({pace.steps(), whole - done, schedule.step_of(frame) - done});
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
