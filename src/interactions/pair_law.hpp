#pragma once

#include "expression/bytecode.hpp"
#include "expression/radial_form.hpp"
#include "motes/tile.hpp"

namespace motes {

/// A RadialForm, ready to run.
struct PairFormula {
    double factor = 0;
    Bytecode bytecode;
    bool reads_masses = false;
};

/// The values of a pass are the position and the mass.
struct PairLaw {
    Quantity quantity;
    double cutoff;
    PairUnits units;
    const PairFormula& formula;  ///< For Quantity::potential the energy, and otherwise the distance times its slope.
    void* slots;                 ///< For the bytecode.
};

}  // namespace motes
