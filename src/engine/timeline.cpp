#include "motes/timeline.hpp"

#include <algorithm>

#include "engine/engine.hpp"

namespace motes {
namespace {

constexpr std::size_t most_snapshots = 256;

constexpr auto step_of = [](const auto& snapshot) { return snapshot.simulation.steps(); };

/// Steps between the chances of a snapshot.
constexpr std::int64_t interval = 32;
/// Four times what a copy into fresh memory takes, so that snapshots slow a run by a quarter at most.
constexpr double stepping_seconds_for_a_byte = 1.6e-9;

std::size_t bytes_of(const Simulation& simulation) {
    constexpr std::size_t bookkeeping = 16384;
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < simulation.scene().systems.size(); ++i)
        bytes += bookkeeping + simulation.engine(i).bytes();
    return bytes;
}

/// So that its successor has the room. Returns whether there was anything on a device.
bool release_devices(const Simulation& simulation) {
    bool any = false;
    for (std::size_t i = 0; i < simulation.scene().systems.size(); ++i) {
        any |= simulation.engine(i).on_gpu();
        simulation.engine(i).release();
    }
    return any;
}

}  // namespace

Timeline::Timeline(Scene scene, SimulationOptions options, std::size_t budget_bytes)
    : first_scene_(scene), present_(std::move(scene), std::move(options)), budget_(budget_bytes) {}

std::size_t Timeline::snapshot_bytes() const {
    std::size_t bytes = 0;
    for (const Snapshot& snapshot : snapshots_) bytes += snapshot.bytes;
    return bytes;
}

/// Drops the snapshots that leave the shortest replays. Gives up when the new one would be that.
bool Timeline::make_room(std::size_t bytes) {
    while (snapshot_bytes() + bytes > budget_ || snapshots_.size() >= most_snapshots) {
        if (bytes > budget_) return false;
        const auto next_gap = [&](std::size_t i) -> double& {
            return i + 1 < snapshots_.size() ? snapshots_[i + 1].seconds : unsaved_seconds_;
        };
        const auto gap_without = [&](std::size_t i) { return snapshots_[i].seconds + next_gap(i); };
        std::size_t cheapest = 0;
        for (std::size_t i = 1; i < snapshots_.size(); ++i)
            cheapest = gap_without(i) < gap_without(cheapest) ? i : cheapest;
        // A lone snapshot moves on whenever the run has doubled.
        if (unsaved_seconds_ < (snapshots_.size() == 1 ? snapshots_[0].seconds : gap_without(cheapest))) return false;
        next_gap(cheapest) = gap_without(cheapest);
        snapshots_.erase(snapshots_.begin() + static_cast<std::ptrdiff_t>(cheapest));
    }
    return true;
}

/// Where snapshots fall depends on the clock, but no result depends on that.
void Timeline::consider_snapshot() {
    if (!snapshots_.empty() && step_of(snapshots_.back()) >= present_.steps()) unsaved_seconds_ = 0;
    if (present_.steps() % interval != 0) return;
    const std::size_t bytes = bytes_of(present_);
    if (unsaved_seconds_ <= stepping_seconds_for_a_byte * static_cast<double>(bytes) || !make_room(bytes)) return;
    present_.particle_count();  // clears out the dead
    try {
        snapshots_.push_back({present_, applied_, bytes_of(present_), unsaved_seconds_});
        unsaved_seconds_ = 0;
    } catch (const RunError&) {
        budget_ = snapshot_bytes();  // the graphics device is full; seeking replays from further back
    }
}

void Timeline::replay_due_commands() {
    for (; applied_ < log_.size() && log_[applied_].step == present_.steps(); ++applied_)
        present_.apply(log_[applied_].command);
}

void Timeline::step(std::int64_t count) {
    for (const std::int64_t goal = present_.steps() + count; present_.steps() < goal;) {
        std::int64_t stop = std::min(goal, (present_.steps() / interval + 1) * interval);
        if (applied_ < log_.size()) stop = std::min(stop, log_[applied_].step);
        const StepStopwatch stopwatch(present_);
        present_.step(stop - present_.steps());
        unsaved_seconds_ += stopwatch.seconds();
        end_ = std::max(end_, stop);
        consider_snapshot();
        replay_due_commands();
    }
}

void Timeline::recover() {
    const std::int64_t now = present_.steps();
    restore(now);
    step(now - present_.steps());
}

void Timeline::restart(Scene scene, SimulationOptions options) {
    const bool released = release_devices(present_);
    if (released) snapshots_.clear();
    try {
        *this = Timeline(std::move(scene), std::move(options), budget_);
    } catch (const std::exception&) {
        if (released) recover();
        throw;
    }
}

void Timeline::apply(const Command& command) {
    try {
        present_.apply(command);
    } catch (const RunError&) {
        recover();
        throw;
    }
    end_ = present_.steps();
    log_.erase(log_.begin() + static_cast<std::ptrdiff_t>(applied_), log_.end());
    std::erase_if(snapshots_, [&](const Snapshot& snapshot) { return snapshot.simulation.steps() > end_; });
    log_.push_back({end_, command});
    ++applied_;
}

/// Goes to the last snapshot at or before `step`, or to the start.
void Timeline::restore(std::int64_t step) {
    const auto after = std::ranges::upper_bound(snapshots_, step, {}, step_of);
    release_devices(present_);
    try {
        present_ =
            after == snapshots_.begin() ? Simulation(first_scene_, present_.options()) : std::prev(after)->simulation;
    } catch (const RunError&) {
        if (snapshots_.empty()) throw;
        snapshots_.clear();  // the graphics device needs their room
        return restore(step);
    }
    applied_ = after == snapshots_.begin() ? 0 : std::prev(after)->applied;
    unsaved_seconds_ = 0;
    replay_due_commands();
}

void Timeline::jump_near(std::int64_t step) {
    const auto lies_between = [&](std::int64_t known) { return known > present_.steps() && known <= step; };
    if (step < present_.steps() || std::ranges::any_of(snapshots_, lies_between, step_of)) restore(step);
}

void Timeline::seek(std::int64_t goal) {
    jump_near(std::max<std::int64_t>(goal, 0));
    step(goal - present_.steps());
}

}  // namespace motes
