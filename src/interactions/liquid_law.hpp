#pragma once

#include <span>

namespace motes {

/// Densities here are shares of that at rest. The words are those of liquid.glsl.
struct LiquidLaw {
    /// The values of a pass are the position, the usual squeeze and the particle's own rest density. The usual squeeze
    /// is NaN in its first substep, and -1 in its second, when it may have been moved out of a solid, or after a jump.
    enum class Pass {
        pushes,  ///< Gives the push, the weight of its viscosity, and the next rest density and usual squeeze.
        potential,
        surroundings,
        acceleration,  ///< Takes the position, the push, the velocity and the weight instead.
    };
    Pass pass = Pass::pushes;

    // The smoothing, as a cubic lattice at the spacing sees it.
    double reach = 0;       ///< In m.
    double per_sum = 0;     ///< Turns a sum of liquid_bump() into a density.
    double response = 0;    ///< Of that density to a compression; under 1, since a particle counts itself.
    double shear = 0;       ///< Turns the viscosity into the drag between two, in 1/m^2.
    double radius = 0;      ///< Half the spacing, in m.
    double wall_share = 0;  ///< Of the density of the first layer.
    double wall_range = 0;  ///< The gap at which that has fallen to 0, in m.
    double corner = 0;      ///< What two walls at right angles would both count, over the product of their shares.

    double density = 0;    ///< In kg/m^3.
    double lag = 0;        ///< The extra stiffness against a quick squeeze, as a share.
    double stiffness = 0;  ///< In m^2/s^2.
    double viscosity = 0;  ///< In m^2/s.

    // In this substep.
    double habit = 0;      ///< The share of the way that the usual squeeze follows the present one.
    double loosening = 0;  ///< The share of its excess that a particle's own rest density loses,
    double pressed = 0;    ///< unless it is squeezed this much.

    std::span<const double> walls = {};  ///< Packed colliders.
};

}  // namespace motes
