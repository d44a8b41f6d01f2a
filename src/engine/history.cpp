#include "engine/history.hpp"

#include <algorithm>

namespace motes {
namespace {

constexpr std::size_t most_snapshots = 256;

constexpr auto step_of = [](const auto& snapshot) { return snapshot.state->steps(); };

/// Steps between the chances of a snapshot.
constexpr std::int64_t interval = 32;
/// Four times what a copy into fresh memory takes, so that snapshots slow a run by a quarter at most.
constexpr double stepping_seconds_for_a_byte = 1.6e-9;

std::size_t bytes_of(const RunState& state) {
    constexpr std::size_t bookkeeping = 16384;
    std::size_t bytes = 0;
    for (const auto& engine : state.engines()) bytes += bookkeeping + engine->bytes();
    return bytes;
}

std::size_t bytes_of(const NewParticles& p) {
    return sizeof p + sizeof(Vec3) * (p.positions.size() + p.velocities.size() + p.colors.size()) +
           sizeof(double) * (p.masses.size() + p.sizes.size() + p.lifespans.size());
}

/// Roughly. Scenes share their long lists.
std::size_t bytes_of(const Command& command) {
    constexpr std::size_t for_a_system = 8192;
    std::size_t bytes = sizeof(LoggedCommand);
    if (const auto* edit = std::get_if<command::Edit>(&command)) bytes += for_a_system * edit->scene->systems.size();
    if (const auto* emit = std::get_if<command::Emit>(&command)) bytes += bytes_of(*emit->particles);
    if (const auto* kill = std::get_if<command::Kill>(&command)) bytes += 8 * kill->ids->size();
    if (const auto* set = std::get_if<command::Set>(&command)) bytes += 8 * set->ids->size() + bytes_of(*set->state);
    return bytes;
}

/// Whether it is the shortened step at the end of run_until(), and so takes the place of a step.
bool is_a_step(const Command& command, const RunState& present) {
    const auto* end = std::get_if<command::EndAt>(&command);
    return end != nullptr && present.needs_short_step(end->time);
}

/// Whether it has become the run's scene, as an edit does that halts a system for want of memory.
bool took_effect(const Command& command, const RunState& present) {
    const auto* edit = std::get_if<command::Edit>(&command);
    return edit != nullptr && edit->scene == present.scene();
}

}  // namespace

bool release_devices(const RunState& state) {
    bool any = false;
    for (const auto& engine : state.engines()) {
        any |= engine->on_gpu();
        engine->release();
    }
    return any;
}

History::History(const RunState& present, bool is_fresh)
    : first_scene_(present.scene()), reaches_back_(present.options().keeps_past) {
    if (reaches_back_ && !is_fresh) begin_at(present);
}

void History::begin_at(const RunState& present) {
    first_scene_ = present.scene();
    log_.clear();
    snapshots_.clear();
    log_bytes_ = applied_ = 0;
    origin_.reset();
    try {
        if (bytes_of(present) <= limits::snapshot_bytes) origin_ = std::make_shared<RunState>(present);
    } catch (const RunError&) {
        // The graphics device is full.
    }
    reaches_back_ = origin_ != nullptr;
}

void History::use(const SimulationOptions& options) {
    snapshots_.clear();
    if (!origin_) return;
    const auto origin = std::make_shared<RunState>(*origin_);
    origin->use(options);
    origin_ = origin;
}

std::int64_t History::earliest(const RunState& present) const {
    return !reaches_back_ ? present.steps() : origin_ ? origin_->steps() : 0;
}

const Command* History::due_command(const RunState& present) const {
    return applied_ < log_.size() && log_[applied_].step == present.steps() ? &log_[applied_].command : nullptr;
}

void History::replay_due_commands(RunState& present) {
    for (const Command* due = nullptr; (due = due_command(present)) != nullptr && !is_a_step(*due, present);
         ++applied_) {
        try {
            present.apply(*due);
        } catch (const RunError&) {
            if (!took_effect(*due, present)) throw;
        }
    }
}

void History::step(RunState& present, std::int64_t count) {
    for (const std::int64_t goal = present.steps() + count; present.steps() < goal;) {
        replay_due_commands(present);
        if (const Command* short_step = due_command(present)) {
            present.apply(*short_step);
            ++applied_;
            continue;
        }
        const std::int64_t stop = applied_ < log_.size() ? std::min(goal, log_[applied_].step) : goal;
        if (!budget_) {
            present.step(stop - present.steps());
            continue;
        }
        const StepStopwatch stopwatch(present.options());
        present.step(std::min(stop - present.steps(), interval - present.steps() % interval));
        unsaved_seconds_ += stopwatch.seconds();
        consider_snapshot(present);
    }
    replay_due_commands(present);
}

void History::run_until(RunState& present, double end) {
    // A command that is replayed on the way may change dt, or shorten a step.
    while (applied_ < log_.size() && present.steps_before(end) > 0)
        step(present, std::clamp<std::int64_t>(log_[applied_].step - present.steps(), 1, present.steps_before(end)));
    step(present, present.steps_before(end));
    const Command* due = due_command(present);
    if (due != nullptr && std::get<command::EndAt>(*due).time <= end) {
        step(present, 1);
        return run_until(present, end);
    }
    // Mere rounding is no reason to forget what comes after.
    const bool at_the_end = present.steps() >= end_;
    if (present.needs_short_step(end) || (at_the_end && present.rounds_to(end))) apply(present, command::EndAt{end});
}

void History::apply(RunState& present, const Command& command) {
    const std::int64_t step = present.steps();
    const bool is_new_scene = !took_effect(command, present);
    try {
        present.apply(command);
    } catch (const RunError&) {
        if (budget_ && reaches_back_ && !std::holds_alternative<command::Emit>(command)) {
            recover(present);
        } else if (is_new_scene && took_effect(command, present)) {
            record(present, step, command);
        }
        throw;
    }
    record(present, step, command);
}

void History::record(const RunState& present, std::int64_t step, const Command& command) {
    end_ = present.steps();
    ++revision_;
    if (!reaches_back_) return;
    for (; log_.size() > applied_; log_.pop_back()) log_bytes_ -= bytes_of(log_.back().command);
    while (!snapshots_.empty() && step_of(snapshots_.back()) > step) snapshots_.pop_back();
    log_.push_back({step, command});
    log_bytes_ += bytes_of(command);
    ++applied_;
    if (log_bytes_ > limits::log_bytes / 2 && !budget_) keep_snapshots();
    if (log_bytes_ > limits::log_bytes) forget_early_commands(present);
}

/// The first snapshot in the later half of the log becomes the origin.
void History::forget_early_commands(const RunState& present) {
    const auto kept = std::ranges::lower_bound(snapshots_, log_.size() / 2 + 1, {}, &Snapshot::applied);
    if (kept == snapshots_.end()) return begin_at(present);
    origin_ = kept->state;
    first_scene_ = origin_->scene();
    const std::size_t forgotten = kept->applied;
    snapshots_.erase(snapshots_.begin(), std::next(kept));
    for (Snapshot& snapshot : snapshots_) snapshot.applied -= forgotten;
    for (std::size_t i = 0; i < forgotten; ++i) log_bytes_ -= bytes_of(log_[i].command);
    log_.erase(log_.begin(), log_.begin() + static_cast<std::ptrdiff_t>(forgotten));
    applied_ -= forgotten;
}

void History::keep_snapshots(std::size_t budget_bytes) { budget_ = budget_.value_or(budget_bytes); }

std::size_t History::snapshot_bytes() const {
    std::size_t bytes = 0;
    for (const Snapshot& snapshot : snapshots_) bytes += snapshot.bytes;
    return bytes;
}

/// Drops the snapshots that leave the shortest replays. Gives up when the new one would be that.
bool History::make_room(std::size_t bytes) {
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
void History::consider_snapshot(const RunState& present) {
    if (!snapshots_.empty() && step_of(snapshots_.back()) >= present.steps()) unsaved_seconds_ = 0;
    if (present.steps() % interval != 0 || !reaches_back_) return;
    const std::size_t bytes = bytes_of(present);
    if (unsaved_seconds_ <= stepping_seconds_for_a_byte * static_cast<double>(bytes) || !make_room(bytes)) return;
    for (const auto& engine : present.engines()) engine->count();  // clears out the dead
    try {
        snapshots_.push_back({std::make_shared<RunState>(present), applied_, bytes_of(present), unsaved_seconds_});
        unsaved_seconds_ = 0;
    } catch (const RunError&) {
        budget_ = snapshot_bytes();  // the graphics device is full; seeking replays from further back
    }
}

/// Goes to the last snapshot at or before `step`, or to the origin.
void History::restore(RunState& present, std::int64_t step) {
    const auto after = std::ranges::upper_bound(snapshots_, step, {}, step_of);
    const RunState* known = after == snapshots_.begin() ? origin_.get() : std::prev(after)->state.get();
    const SimulationOptions options = present.options();
    end_ = end(present);
    ++revision_;
    release_devices(present);
    try {
        present = known != nullptr ? RunState(*known) : RunState(first_scene_, options);
    } catch (const RunError&) {
        if (snapshots_.empty()) throw;
        snapshots_.clear();  // the graphics device needs their room
        return restore(present, step);
    }
    applied_ = after == snapshots_.begin() ? 0 : std::prev(after)->applied;
    unsaved_seconds_ = 0;
    replay_due_commands(present);
}

void History::jump_near(RunState& present, std::int64_t step) {
    const auto lies_between = [&](std::int64_t known) { return known > present.steps() && known <= step; };
    if (step < present.steps() || std::ranges::any_of(snapshots_, lies_between, step_of)) restore(present, step);
}

void History::recover(RunState& present) {
    const std::int64_t now = present.steps();
    restore(present, now);
    step(present, now - present.steps());
}

}  // namespace motes
