#pragma once

#include "expression/graph.hpp"

namespace motes {

/// Powers of two, in m and kg, so that measuring in them changes no digit.
struct PairUnits {
    double length = 1;
    double mass = 1;
};

/// A formula of a distance and two masses, made cheap and fit for float. Its powers of the distance are gathered, so
/// that even ones need no root and negative ones no division. Its constants are gathered too, in double, and most of
/// them end up in `factor`.
struct RadialForm {
    /// The inputs of `formula`, in the units: the square of the distance, 1 over that, and the masses.
    enum Input { square, closeness, first_mass, second_mass };

    /// The inputs of `graph` are the distance and the masses, in SI units.
    RadialForm(const Graph& graph, NodeId root, const PairUnits& units);

    double factor = 0;  ///< Times `formula` it is the value, in SI units. NaN if the units are far off.
    Formulas formula;
};

}  // namespace motes
