#pragma once

#include "motes/simulation.hpp"

namespace motes {

/// A simulation that can go back to any earlier step, exactly: it restores a snapshot and replays its commands.
class Timeline {
public:
    struct Entry {
        std::int64_t step;
        Command command;
    };

    explicit Timeline(Scene scene, SimulationOptions options = {}, std::size_t budget_bytes = std::size_t{448} << 20U);

    const Simulation& simulation() const { return present_; }
    /// Before the end, this replays what was done the first time.
    void step(std::int64_t count = 1);
    /// Before the end, this forgets what came after, and goes on from here. If it throws, nothing has changed.
    void apply(const Command& command);
    /// Forgets everything, and starts this scene. If it throws, nothing has changed.
    void restart(Scene scene, SimulationOptions options);
    void seek(std::int64_t step);
    /// The first half of seek(): goes to the nearest known state at or before `step`.
    void jump_near(std::int64_t step);

    /// The latest step reached.
    std::int64_t end() const { return end_; }
    const Scene& first_scene() const { return first_scene_; }
    const std::vector<Entry>& log() const { return log_; }
    std::size_t snapshot_bytes() const;

private:
    struct Snapshot {
        Simulation simulation;
        std::size_t applied;
        std::size_t bytes;
        double seconds;  ///< That stepping took since the snapshot before.
    };

    void restore(std::int64_t step);
    /// Makes the present again, from the past.
    void recover();
    void consider_snapshot();
    bool make_room(std::size_t bytes);
    void replay_due_commands();

    Scene first_scene_;
    Simulation present_;
    std::vector<Entry> log_;
    std::size_t applied_ = 0;  ///< Entries of the log that `present_` has seen.
    std::vector<Snapshot> snapshots_;
    double unsaved_seconds_ = 0;  ///< That stepping took since the last snapshot.
    std::int64_t end_ = 0;
    std::size_t budget_;
};

}  // namespace motes
