#pragma once

#include "motes/simulation.hpp"

namespace motes {

/// A simulation that keeps snapshots from its start, so that even the first seek() is quick.
class Timeline {
public:
    using Entry = LoggedCommand;

    explicit Timeline(Scene scene, SimulationOptions options = {}, std::size_t budget_bytes = limits::snapshot_bytes);
    explicit Timeline(Simulation simulation, std::size_t budget_bytes = limits::snapshot_bytes);

    const Simulation& simulation() const { return present_; }
    Simulation& simulation() { return present_; }
    void step(std::int64_t count = 1) { present_.step(count); }
    /// If it throws, nothing has changed.
    void apply(const Command& command) { present_.apply(command); }
    /// Forgets everything, and starts this scene. If it throws, nothing has changed.
    void restart(Scene scene, SimulationOptions options);
    /// As Simulation::seek(), but a step that is too early stands for the earliest.
    void seek(std::int64_t step);
    /// The first half of seek(): goes to the nearest known state at or before `step`.
    void jump_near(std::int64_t step);

    /// The latest step reached.
    std::int64_t end() const;
    /// The scene at the earliest step, and the commands since.
    const Scene& first_scene() const;
    const std::vector<Entry>& log() const;
    std::size_t snapshot_bytes() const;

private:
    Simulation present_;
    std::size_t budget_;
};

}  // namespace motes
