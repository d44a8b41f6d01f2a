#pragma once

#include "engine/arguments.hpp"
#include "forces/force_types.hpp"
#include "interactions/demand.hpp"
#include "motes/simulation.hpp"
#include "particles/selection.hpp"

namespace motes {

/// The traits of the sum of the forces.
ForceTraits combined_traits(const std::vector<Force>& forces);
Tableau tableau_for(const Integrator& integrator, const ForceTraits& traits);
/// Whether it has two stages, of which the first only predicts velocities.
bool begins_by_predicting(const Tableau& tableau);

/// About `size` of the particles that the system has after `duration`, or all if they depend on each other or are
/// listed.
Selection sample_of(const System& system, std::size_t size, double duration);

/// A pass over the particles after the integrator.
struct Correction {
    enum Kind {
        keep_energy,     ///< Rescales speeds to the recorded energy.
        collide,         ///< Takes the step again, with the colliders in the way.
        limit_rebounds,  ///< Takes back the energy that a bounce gains by the error of its step; see rebounds.glsl.
        interact,        ///< Calls Interaction::correct(), which keeps a cloth from passing through itself.
        constrain,
        record_energy,  ///< As the passes before have left it.
    };
    Kind kind;
    std::size_t constraint = 0;
};

/// How to step one system, worked out once from the scene for both back ends. A step is its births, and then in each
/// substep the `tableau` and the `corrections` in order.
struct Plan {
    Plan(std::shared_ptr<const Scene> scene, std::size_t index, const SimulationOptions& options = {});

    /// Sets the outlook, and the substeps for it. Throws InputError.
    void allow_for(const Outlook& expected);
    /// Adds the mouse's pull on one particle. `substeps` must be settled.
    void hold(std::uint64_t id);
    /// For the particles that no coupled force touches.
    Plan without_interactions() const;

    const System& system() const { return scene->systems[index]; }
    std::span<const PreparedForce> forces() const { return arguments.forces; }
    Integrator::Method method() const { return system().integrator.method; }
    bool is_as_written() const { return method() == Integrator::Method::as_written; }
    /// Whether the particles cannot be stepped a tile at a time.
    bool steps_together() const { return traits.coupled || is_as_written(); }
    /// Whether each particle's acceleration never changes.
    bool forces_are_constant() const;
    bool limits_rebounds() const;
    /// Whether the last substep's acceleration stands in for the first stage's. It predicts as well, at half the cost.
    bool reuses_acceleration() const;
    bool has(Correction::Kind kind) const { return std::ranges::count(corrections, kind, &Correction::kind) > 0; }
    bool conserves_energy() const { return optional.energy && !held; }

    std::shared_ptr<const Scene> scene;
    std::size_t index;
    double dt;  ///< The scene's step, in s.
    bool in_float;
    std::uint64_t stream;  ///< Stands for the seed and the system.
    std::size_t substeps = 1;
    std::size_t least_substeps = 1;  ///< That it takes whatever the outlook.
    Outlook outlook;                 ///< If its particles meet.
    double tolerance;
    const std::atomic<bool>* abandoned;
    double course_dt;
    Selection kept;  ///< The particles that are simulated at all.

    Arguments arguments;  ///< As the scene gives them. An engine has its own, which the mouse steers.
    ForceTraits traits;   ///< Of the sum of the forces.
    Tableau tableau;
    std::vector<Correction> corrections;
    OptionalColumns optional;
    /// A step calls a user's code that may throw, and so is attempted before any system commits to it.
    bool needs_attempts = false;
    bool kills = false;
    bool has_pins = false;
    bool mortal = false;
    std::optional<std::uint64_t> held;  ///< The particle under the mouse, which no pin holds.

private:
    void lay_out_passes();
};

}  // namespace motes
