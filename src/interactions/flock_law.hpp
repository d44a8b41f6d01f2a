#pragma once

#include "motes/tile.hpp"

namespace motes {

/// The values of a pass are the position, the velocity and the mass.
struct FlockLaw {
    Quantity quantity;
    double radius;
    double cohesion;
    double alignment;
    double separation;
    double fading;  ///< Of the push with distance, in 1/s^2.
};

}  // namespace motes
