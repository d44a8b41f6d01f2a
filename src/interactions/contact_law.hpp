#pragma once

namespace motes {

struct ContactLaw {
    /// The values of each pass follow the position.
    enum class Pass {
        /// Radius, velocity and inverse mass. The last is negative for a ball that is far from its full size, and the
        /// radius too for a speck. The fourth sum is the deepest overlap, as a share of the radius.
        acceleration,
        potential,  ///< The same values.
        virial,     ///< The same values. Gives the virial and the number of contacts.
        density,    ///< Full radius and mass.
        /// Full radius, and the share of it that is in use, negative for the newborn. Gives the share at which a ball
        /// is
        /// clear of the newborn, and the narrowest gap round it.
        room,
    };
    /// Density is spread over this many times the sum of two radii.
    static constexpr double spread = 2.5;

    Pass pass = Pass::acceleration;
    double omega_squared = 0;  ///< Of any pair, in 1/s^2; or 0, and
    double stiffness = 0;      ///< in N/m.
    double damping_ratio = 0;
    double friction = 0;
    double smallest = 0;  ///< A smaller radius counts as this, in the share of an overlap.
    double h = 0;
    int flat_axis = -1;  ///< If all lie in a plane across it, and are to stay there.
};

}  // namespace motes
