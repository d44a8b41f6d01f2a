#pragma once

#include <vector>

#include "motes/tableau.hpp"

namespace motes {

using Rows = std::vector<std::vector<double>>;

/// A Runge-Kutta method as textbooks print it. Nothing here is checked, so it may hold a mistake.
struct Butcher {
    static constexpr double typing_margin = 1e-6;  ///< Allows for coefficients copied to a few digits.

    Rows a;  ///< Below the diagonal, from the second stage on.
    std::vector<double> b;
    std::vector<double> embedded = {};

    /// What a tableau does to velocities. If it is a Runge-Kutta method, tableau() gives it back.
    static Butcher of(const Tableau& tableau);
    Tableau tableau() const;
};

}  // namespace motes
