#pragma once

#include <string>

#include "motes/parameters.hpp"

/// How a force that must be hard enough learns what it is up against, and asks for the substeps that this takes.
namespace motes {

/// One way for a system to move: x'' = -omega_squared x - (damping + i turning) x', with x in the complex plane.
struct Mode {
    double omega_squared = 0;  ///< In 1/s^2.
    double damping = 0;        ///< In 1/s.
    double turning = 0;        ///< Of the velocity, as in a magnetic field, in rad/s.
};

/// The worst that a system's particles are expected to do. It is worked out as they are born.
struct Outlook {
    double speed = 0;  ///< At which two may meet, in m/s. It is raised for a while if they are seen to meet faster.
    double usual_speed = 0;  ///< What it then falls back to.
    double count = 0;
    double head = 0;            ///< The pull of the other forces times the height that they stand or fall, in m^2/s^2.
    double smallest = forever;  ///< Radius, in m, leaving out stray specks.
    double lightest = forever;  ///< In kg.
    double heaviest = 0;
    double mass_share = 0;      ///< The most touching balls that one may have, times their share of a pair's mass.
    double touches_per_kg = 0;  ///< The same number over its own mass.

    double dt = 0;       ///< The scene's step, in s.
    double substep = 0;  ///< In s, if the user has fixed it. A hardness that is left open then keeps within it.

    /// Takes the worse of each value.
    void include(const Outlook& other);
    /// Whether `other` is no worse, within a margin that keeps such changes rare.
    bool covers(const Outlook& other) const;
};

/// How a step has tried a force whose hardness was left open.
struct Strain {
    double speed = 0;          ///< For which it would have been just hard enough.
    bool is_too_much = false;  ///< The step must be taken again, with more.
};

/// What a force asks of the substeps.
struct Demand {
    Mode fastest;                   ///< Of many particles together. It must not grow.
    Mode bounce = {};               ///< Of two. Half a swing must end with the right speed.
    double longest_step = forever;  ///< In s, for any integrator.
    std::string shown = {};         ///< What it has worked out, for the user; or empty.
};

}  // namespace motes
