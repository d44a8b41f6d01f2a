#pragma once

#include "interactions/demand.hpp"
#include "motes/simulation.hpp"

namespace motes {

/// Whether the part's table makes it stiff by itself, so that the user has not chosen a step for it.
bool brings_stiffness(const Settings& part);

/// Whether two systems differ only in what adds nothing to their stiffness.
bool needs_same_substeps(const System& a, const System& b);

/// A system's forces, linearised about its first particles: its springs, and the size of its local forces'
/// derivatives. Other coupled forces are left out, and many particles are stood in for by a few.
class Stiffness {
public:
    static constexpr std::size_t ample_draws = 256;

    /// `dt` only sets the scale of numerical differences. Each random generator is stood in for by `draws` particles.
    static Stiffness of_system(const System& system, double dt, std::size_t draws = ample_draws);
    /// Of the parts that bring their own stiffness, without the other forces.
    static Stiffness of_bodies(const System& system);

    /// No mode is stiffer or more damped than this, however the springs come to lie.
    const Mode& bound() const { return bound_; }
    /// The hardest modes for an integrator: that bound, the stiffest with its least damping, and the fastest turning.
    std::array<Mode, 3> extremes() const { return {bound_, least_damped_, fastest_turning_}; }
    /// Whether `test` holds for one of the hardest modes for a step of h, while the springs lie as they start.
    bool has_mode(double h, const std::function<bool(const Mode&)>& test) const;

private:
    struct Node {
        Vec3 position;
        double mobility;  ///< 1 / mass, or 0 if no spring can move it.
        Mode local = {};
    };
    struct Spring {
        std::array<std::uint32_t, 2> ends;
        std::array<double, 2> root_mobilities;
        Vec3 axis;
        double along;  ///< Its stiffness along its axis, over that in every direction.
        double across;
        double damping;
    };
    using Displacements = std::vector<Vec3>;  ///< Each times the root of its particle's mass, for symmetry.

    Stiffness(std::vector<Node> nodes, std::span<const Link> links, const PeriodicBox& box);
    /// (by_position K + by_velocity B) u, where K and B are minus the derivatives of the acceleration.
    Displacements times(const Displacements& u, double by_position, double by_velocity) const;

    std::vector<Node> nodes_;
    std::vector<Spring> springs_;
    Mode bound_;
    Mode least_damped_;
    Mode fastest_turning_;
};

}  // namespace motes
