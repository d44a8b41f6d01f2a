#pragma once

#include "engine/run_state.hpp"

namespace motes {

/// The past of a run: where it began, its commands, and some snapshots. An earlier step is reached by restoring a
/// snapshot and replaying the commands since.
class History {
public:
    /// Of a run at time 0, which needs no copy to come back to, or of any other.
    History(const RunState& present, bool is_fresh);

    /// Before the end, this replays what was done the first time.
    void step(RunState& present, std::int64_t count);
    void run_until(RunState& present, double end);
    /// Before the end, this forgets what came after.
    void apply(RunState& present, const Command& command);
    /// Goes to the nearest known state at or before `step`, unless the present is that.
    void jump_near(RunState& present, std::int64_t step);
    /// Makes the present again, from the past.
    void recover(RunState& present);
    /// Lets go of all that was made under other options.
    void use(const SimulationOptions& options);

    /// Snapshots cost memory and time, so they are taken only from this call on.
    void keep_snapshots(std::size_t budget_bytes = limits::snapshot_bytes);
    void drop_snapshots() { snapshots_.clear(); }
    std::size_t snapshot_bytes() const;

    std::int64_t earliest(const RunState& present) const;
    std::int64_t end(const RunState& present) const { return std::max(end_, present.steps()); }
    const std::shared_ptr<const Scene>& first_scene() const { return first_scene_; }
    /// The state that the log starts from; null if that is the first scene at time 0, or was too large to keep.
    const RunState* origin() const { return origin_.get(); }
    bool reaches_back() const { return reaches_back_; }
    /// Rises with each command and each jump.
    std::uint64_t revision() const { return revision_; }
    const std::vector<LoggedCommand>& log() const { return log_; }
    /// How many of those the present has seen.
    std::size_t applied() const { return applied_; }

private:
    struct Snapshot {
        std::shared_ptr<const RunState> state;
        std::size_t applied;
        std::size_t bytes;
        double seconds;  ///< That stepping took since the snapshot before.
    };

    void begin_at(const RunState& present);
    void restore(RunState& present, std::int64_t step);
    const Command* due_command(const RunState& present) const;
    void replay_due_commands(RunState& present);
    void record(const RunState& present, std::int64_t step, const Command& command);
    void forget_early_commands(const RunState& present);
    void consider_snapshot(const RunState& present);
    bool make_room(std::size_t bytes);

    std::shared_ptr<const Scene> first_scene_;
    std::shared_ptr<const RunState> origin_;
    bool reaches_back_;
    std::vector<LoggedCommand> log_;
    std::size_t log_bytes_ = 0;
    std::size_t applied_ = 0;
    std::int64_t end_ = 0;
    std::uint64_t revision_ = 0;
    std::optional<std::size_t> budget_;  ///< For snapshots, once they are kept.
    std::vector<Snapshot> snapshots_;
    double unsaved_seconds_ = 0;  ///< That stepping took since the last snapshot.
};

/// So that its successor has the room. Returns whether there was anything on a device.
bool release_devices(const RunState& state);

}  // namespace motes
