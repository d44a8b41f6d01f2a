#pragma once

#include "interactions/pair_law.hpp"
#include "motes/parameters.hpp"

namespace motes {

/// A typed potential and its derivatives, as formulas of the distance and two masses.
class PairPotential {
public:
    /// Throws InputError.
    PairPotential(std::string_view text, const NamedNumbers& parameters, double cutoff);

    struct Compiled {
        PairUnits units;
        PairFormula energy;
        PairFormula virial;  ///< The distance times the slope.
    };
    /// In the units that keep its numbers nearest to 1, for particles of about this mass.
    Compiled compiled(double mass) const;

    /// The greatest second derivative, in N/m, on the wall that two meet with this kinetic energy; 0 if there is none.
    /// `length` is the unit that compiled() chose.
    double wall_stiffness(double first_mass, double second_mass, double kinetic, double length) const;

private:
    NodeId derivative_of(NodeId root);
    double misfit(const PairUnits& units) const;

    double cutoff_;
    Graph graph_;
    NodeId energy_ = 0;
    NodeId virial_ = 0;
    NodeId curvature_ = 0;
};

}  // namespace motes
