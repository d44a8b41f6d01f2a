#pragma once

#include "motes/simulation.hpp"

namespace motes {

struct CompareOptions {
    IntegratorChoices integrators = {};  ///< None for all of integrators_of(scene).
    std::optional<double> until = {};    ///< The scene's `duration` if unset.
    int threads = 0;
    /// Called with the share that is done. It may throw to cancel.
    std::function<void(double)> on_progress = {};
    const std::atomic<bool>* abandoned = nullptr;  ///< See SimulationOptions.
    /// Makes each run from its scene, if they are to go on from a later time, as LoadedScene::start does.
    std::function<Simulation(Scene, const SimulationOptions&)> start = {};
};

struct Trial {
    double step;
    double error;  ///< The largest RMS distance from the reference, at 3/7, 5/7 and the end of the run.
    double force_evaluations;
};

/// One integrator on one scene, in double.
struct Comparison {
    std::string name;
    bool exact = false;                ///< Its error is rounding at any step.
    std::optional<double> order = {};  ///< Measured; unset if no range of steps shows a steady order.

    // At the scene's own step. The error is infinite if the run blew up.
    double error = 0;                         ///< RMS distance from the reference at the end.
    std::optional<double> energy_drift = {};  ///< Relative; unset unless the scene is known to conserve energy.
    double force_evaluations = 0;             ///< Accelerations of one particle, summed over all.
    double seconds = 0;
    std::string note = {};

    std::vector<Trial> convergence = {};  ///< Over fixed steps.
    std::vector<Trial> work = {};         ///< The same, but over tolerances for an adaptive integrator.
    Integrator integrator = {};           ///< Whose colour the plots take.
};

/// Runs the same particles under each integrator against rk45 at a tight tolerance. A system of more than a thousand
/// independent particles is sampled.
std::vector<Comparison> compare(const Scene& scene, const CompareOptions& options = {});

}  // namespace motes
