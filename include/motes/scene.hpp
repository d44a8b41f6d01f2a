#pragma once

#include "motes/force_field.hpp"
#include "motes/generator.hpp"
#include "motes/integrator.hpp"
#include "motes/scene_keys.hpp"

namespace motes {

struct Scene;

/// Particles that share their forces and an integrator. Systems do not act on each other.
struct System : Typed<Section, SystemKeys> {
    using Typed::Typed;

    Integrator integrator = RungeKuttaIntegrator();
    Generators generators;
    std::vector<Force> forces;
    std::vector<Collider> colliders;
    std::vector<Constraint> constraints;

    /// Throws InputError if its parts do not fit together.
    void validate() const;
    /// What a user should know about it, such as an integrator that loses its order here.
    Texts notes() const;
    /// Force evaluations in one substep; the least possible for an adaptive or implicit integrator.
    std::size_t evaluations_per_step() const;
    /// Its `substeps`, worked out for the scene's dt, duration and precision if that key is unset or "auto".
    std::size_t substeps(const Scene& scene) const;
    /// The same in a scene that sets only dt.
    std::size_t substeps(double dt) const;
    bool operator==(const System&) const = default;
};

/// How a scene is first shown: look, camera and pace. It has no effect on the particles.
struct View : Typed<Section, ViewKeys> {
    using Typed::Typed;
};

/// A plain value that says everything about a run.
struct Scene : Typed<Section, SceneKeys> {
    using Typed::Typed;

    View view;
    std::vector<System> systems;
    std::vector<Integrator> integrators;  ///< Its own, which can be named beside the built-in ones.

    void validate() const;
    /// Multiplies the rate or count of every random generator, and draws more particles smaller, to keep the light.
    void scale_particles(double factor);
    bool operator==(const Scene&) const = default;
};

}  // namespace motes
