#pragma once

#include "motes/scene.hpp"

namespace motes {

/// All that the engine knows of one built-in type. Each function calls the member of that name in the type's struct of
/// keys, and is null if the struct has none. A part of a user's own has a blank one.
struct PartType : Schema {
    template <class Result, class... Arguments>
    using Read = std::function<Result(const Settings&, Arguments...)>;
    template <class... Arguments>
    using Edit = std::function<void(Settings&, Arguments...)>;

    About about = {};

    // Forces
    Read<ForceTraits> traits = {};
    /// The point about which it exerts no torque.
    Read<Vec3> pivot = {};
    Read<Handle> handle = {};
    Edit<const Handle&> set_handle = {};
    /// For a force between particles.
    Read<std::unique_ptr<Interaction>, const System&> interaction = {};
    /// The mass and size that it gives every particle of its system.
    Read<std::pair<double, double>> mass_and_size = {};

    // Random generators
    /// Degrees about x, y and z, by which the sites of its formula are turned.
    Read<Vec3> turn = {};
    /// Multiplies the births of the course's rule, at a time.
    Read<double, double> course_factor = {};
    Read<Ground> ground_square = {};

    // Bodies: either a lattice,
    Read<Lattice> lattice = {};
    Edit<const Lattice&> set_lattice = {};
    // or any particles.
    Read<std::size_t> particle_count = {};
    /// Sets positions and masses, and whatever else differs among them, from the particle with this index on.
    Read<void, std::size_t, std::span<Particle>> place = {};
    /// Leaves a few thousand at most, over the same extent, and none heavier than the lightest.
    Edit<> thin_out = {};
    /// Whether place() gives each particle its colour as its tint.
    Read<bool> has_colors = {};

    // Shapes and colliders
    Read<Solid> solid = {};

    // Constraints
    Read<PeriodicBox> periodic_box = {};
};

}  // namespace motes
