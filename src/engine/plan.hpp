#pragma once

#include "engine/arguments.hpp"
#include "forces/force_types.hpp"
#include "motes/simulation.hpp"
#include "particles/selection.hpp"

namespace motes {

/// The system's forces, with one for the springs of each of its bodies.
std::vector<Force> forces_of(const System& system);
/// The force's traits, allowing for its region and scaling.
ForceTraits traits_of(const ForceField& force);
/// The traits of the sum of the forces.
ForceTraits combined_traits(const std::vector<Force>& forces);
Tableau tableau_for(const Integrator& integrator, const ForceTraits& traits);

/// About `size` of the particles that the system has after `duration`, or all if they depend on each other or are
/// listed.
Selection sample_of(const System& system, std::size_t size, double duration);

/// All that a back end needs to step one system, worked out once from the scene.
struct Plan {
    Plan(std::shared_ptr<const Scene> scene, std::size_t index, const SimulationOptions& options,
         const std::optional<Vec3>& pointer);

    void add(Force force);
    std::span<const PreparedForce> forces() const { return terms; }
    const System& system() const { return scene->systems[index]; }
    Integrator::Method method() const { return system().integrator.method; }
    /// Whether each particle's acceleration never changes.
    bool forces_are_constant() const;
    /// Whether a step may throw, and so must be attempted before any system commits to it.
    bool needs_attempts() const { return traits.coupled && runs_user_code; }
    /// Whether the energy that a bounce gains by the error of its step is taken back; see rebounds.glsl.
    bool limits_rebounds() const;
    bool conserves_energy() const { return optional.energy && !held; }

    std::shared_ptr<const Scene> scene;
    std::size_t index;
    bool in_float;
    std::uint64_t stream;  ///< Stands for the seed and the system.
    std::size_t substeps = 1;
    double tolerance;
    const std::atomic<bool>* abandoned;
    double course_dt;
    Selection kept;  ///< The particles that are simulated at all.

    std::vector<PreparedForce> terms;
    ForceTraits traits;
    Tableau tableau;
    Numbers colliders;
    Numbers regions;  ///< The shapes at whose surface a force jumps.
    OptionalColumns optional;
    bool runs_user_code = false;
    bool kills = false;
    bool has_pins = false;
    bool mortal = false;
    std::optional<std::uint64_t> held;  ///< The particle under the mouse, which no pin holds.

private:
    void follow_traits();
};

}  // namespace motes
