#pragma once

#include "contact/packing.hpp"
#include "motes/scene.hpp"

namespace motes {

/// The system's forces, with one for the springs of each of its bodies.
std::vector<Force> forces_of(const System& system);
/// The force's traits, allowing for its region and scaling.
ForceTraits traits_of(const ForceField& force);

/// A force, ready to evaluate.
struct PreparedForce {
    PreparedForce(Force field, double step);

    Force force;
    ForceTraits traits;
    Numbers weight;  ///< From pack_weight().
    double dt;       ///< See Query.
};

/// The values that a system's passes read, on either back end. A slider or the pointer changes these, and neither the
/// passes nor the particles.
struct Arguments {
    Arguments() = default;
    Arguments(const System& system, double dt, bool in_float);

    /// Those that need one particle at a time. They come first.
    std::span<const PreparedForce> local_forces() const;
    void add(PreparedForce force);
    /// Moves the forces that follow the pointer, and the one that holds a particle. Returns whether there is any.
    bool steer(const std::optional<Vec3>& pointer, const std::optional<Vec3>& grab_target);

    std::vector<PreparedForce> forces;
    Numbers regions;  ///< The shapes at whose surface a force jumps.
    Numbers colliders;
    std::vector<Constraint> constraints;
    std::optional<std::size_t> grab;  ///< The index of the force that holds a particle.
};

}  // namespace motes
