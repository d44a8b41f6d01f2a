#pragma once

#include "motes/simulation.hpp"

namespace motes {

/// Where a run stops, and which of its steps are frames.
struct RunOptions {
    std::optional<double> until = {};  ///< The scene's `duration` if neither this nor `steps` is set.
    std::optional<std::int64_t> steps = {};
    std::int64_t every = 0;       ///< Every Nth step from step 0; or 0 for only the last.
    bool stop_at_failure = true;  ///< Otherwise the systems that have not halted go on.

    std::function<void(const Simulation&)> on_frame = {};
    /// Called with the share that is done, several times a second. It may throw to stop the run.
    std::function<void(double)> on_progress = {};
    /// Replaces Simulation::step, for those who watch the steps between frames.
    std::function<void(std::int64_t)> stepper = {};
    /// For a film: multiplies `every`, by a number that need not be whole. Each frame shows the latest step, so one may
    /// come several times. A frame stands for the time up to the next, so the end of the run starts none.
    std::optional<double> frame_spacing = {};

    /// With a shortened last step counted as one.
    std::int64_t total_steps(const Simulation& simulation) const;
};

/// Returns the seconds spent in stepping alone. Throws RunError when a system halts, unless told not to.
double run(Simulation& simulation, const RunOptions& options);

}  // namespace motes
