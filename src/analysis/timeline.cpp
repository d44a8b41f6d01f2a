#include "motes/timeline.hpp"

#include <algorithm>

#include "core/engine.hpp"

namespace motes {
namespace {

constexpr std::size_t most_snapshots = 256;

constexpr auto step_of = [](const auto& snapshot) { return snapshot.simulation.steps(); };

std::size_t bytes_of(const Simulation& simulation) {
    constexpr std::size_t bookkeeping = 4096;
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < simulation.scene().systems.size(); ++i) {
        simulation.engine(i).count();  // clears out the dead
        bytes += bookkeeping + simulation.engine(i).bytes();
    }
    return bytes;
}

}  // namespace

Timeline::Timeline(Scene scene, SimulationOptions options, std::size_t budget_bytes)
    : first_scene_(scene), present_(std::move(scene), std::move(options)), budget_(budget_bytes) {}

std::size_t Timeline::snapshot_bytes() const {
    std::size_t bytes = 0;
    for (const Snapshot& snapshot : snapshots_) bytes += snapshot.bytes;
    return bytes;
}

void Timeline::take_snapshot() {
    const std::int64_t now = present_.steps();
    if (now % interval_ != 0 || (!snapshots_.empty() && snapshots_.back().simulation.steps() >= now)) return;
    const std::size_t bytes = bytes_of(present_);
    if (bytes > budget_) return;
    while (snapshot_bytes() + bytes > budget_ || snapshots_.size() >= most_snapshots) {
        interval_ *= 2;
        std::erase_if(snapshots_,
                      [&](const Snapshot& snapshot) { return snapshot.simulation.steps() % interval_ != 0; });
    }
    try {
        if (now % interval_ == 0) snapshots_.push_back({present_, applied_, bytes});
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
        std::int64_t stop = std::min(goal, (present_.steps() / interval_ + 1) * interval_);
        if (applied_ < log_.size()) stop = std::min(stop, log_[applied_].step);
        present_.step(stop - present_.steps());
        end_ = std::max(end_, stop);
        take_snapshot();
        replay_due_commands();
    }
}

void Timeline::apply(const Command& command) {
    try {
        present_.apply(command);
    } catch (const RunError&) {
        const std::int64_t now = present_.steps();
        restore(now);
        step(now - present_.steps());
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
    present_ =
        after == snapshots_.begin() ? Simulation(first_scene_, present_.options()) : std::prev(after)->simulation;
    applied_ = after == snapshots_.begin() ? 0 : std::prev(after)->applied;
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
