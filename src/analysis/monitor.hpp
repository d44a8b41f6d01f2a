#pragma once

#include <deque>

#include "analysis/ledger.hpp"
#include "analysis/plot.hpp"
#include "engine/run_state.hpp"
#include "motes/timeline.hpp"

namespace motes {

/// One particle of a scene, under whichever integrators race it.
struct Pick {
    std::size_t system = 0;
    std::uint64_t id = 0;
    bool operator==(const Pick&) const = default;
};

/// Keeps the live plots of a timeline. A reference run replays the same commands on a sample, and may lag behind.
class Monitor {
public:
    enum PlotIndex { error, energy, momentum, angular_momentum, phase };

    /// The scene's systems are `runners` copies of the same ones, as Race makes them.
    explicit Monitor(std::size_t runners = 1);

    /// Forgets what lies after the present, and adds points if they are due. `axis` is that of the phase portrait.
    void look(const Timeline& timeline, const std::optional<Pick>& pick, int axis);
    /// Steps the reference toward the points that wait for it, for about this long.
    void catch_up(const Timeline& timeline, double seconds);
    bool is_behind() const { return !waiting_.empty(); }

    const std::vector<Plot>& plots() const { return plots_; }

private:
    struct Look {
        std::int64_t step;
        double time;
        std::vector<Ledger> ledgers;
    };
    struct Waiting {
        std::int64_t step;
        double time;
        std::size_t commands;  ///< How many of the log's the run had seen.
        std::vector<std::vector<Particle>> samples;
    };

    void label(const Simulation& simulation, std::size_t systems);
    void forget_after(const Simulation& simulation);
    void look_at_pick(const Simulation& simulation, const std::optional<Pick>& pick, int axis);
    std::shared_ptr<const Scene> to_reference(const Scene& scene) const;
    void start_reference(const History& history);
    void replay(const Command& command);

    std::size_t runners_;
    std::vector<Plot> plots_;
    std::vector<Ledger> ledgers_;
    std::vector<Look> looks_;
    std::int64_t interval_ = 1;
    std::shared_ptr<const Scene> labelled_;
    std::vector<bool> has_reference_;  ///< For each of its systems.
    std::optional<Pick> pick_;
    int axis_ = 0;
    double pick_time_ = -1;

    std::deque<Waiting> waiting_;
    std::optional<RunState> reference_;
    std::int64_t earliest_step_ = 0;  ///< Where the log starts, and so the reference.
    std::size_t replayed_ = 0;
};

}  // namespace motes
