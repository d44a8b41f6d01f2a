#pragma once

#include <thread>

#include "interruption.hpp"
#include "io/files.hpp"

namespace motes::python {

/// A simulation that refuses a second caller, since stepping lets go of the GIL and calls back into Python; and that
/// refuses every caller once Ctrl-C has left it half changed.
class GuardedSimulation {
public:
    explicit GuardedSimulation(Simulation simulation) : simulation_(std::move(simulation)) {}

    /// For work that changes nothing.
    template <class Work>
    auto read(const Work& work) {
        const Turn turn = take_turn(true);
        return work(std::as_const(simulation_));
    }

    /// For work that Ctrl-C does not stop in its middle.
    template <class Work>
    auto change(const Work& work) {
        const Turn turn = take_turn(true);
        return work(simulation_);
    }

    /// For work that steps. It runs without the GIL.
    void advance(const std::function<void(Simulation&)>& work);
    /// From within change(): lets `borrower` use the simulation, from this thread alone.
    void lend(const std::function<void()>& borrower);

    /// `scene_files` are those that the scene came from.
    void run(std::optional<double> until, std::optional<std::int64_t> steps, std::int64_t every,
             const std::optional<std::filesystem::path>& out, const Paths& scene_files);
    void seek(std::int64_t step);
    void edit(const Scene& scene);
    void restart();

private:
    using Turn = std::unique_ptr<bool, void (*)(bool*)>;
    Turn take_turn(bool needs_state);
    void step_through(RunOptions options);

    Simulation simulation_;
    double last_piece_seconds_ = 0;  ///< What the last steps that were taken together took.
    bool busy_ = false;
    bool half_changed_ = false;
    std::optional<std::thread::id> lent_to_;
};

/// The files that no output of this scene may replace.
Paths inputs_of(const Scene& scene, Paths scene_files);
/// Throws InputError if a run that is at `now` cannot end then.
void check_until(std::optional<double> until, double now);

}  // namespace motes::python
