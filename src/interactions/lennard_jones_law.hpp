#pragma once

#include "motes/tile.hpp"

namespace motes {

/// The values of a pass are the position and the mass.
struct LennardJonesLaw {
    Quantity quantity;
    double epsilon;
    double sigma;
    double cutoff;
};

}  // namespace motes
