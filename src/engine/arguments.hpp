#pragma once

#include "contact/packing.hpp"
#include "motes/scene.hpp"

namespace motes {

/// A force, ready to evaluate.
struct PreparedForce {
    Force force;
    ForceTraits traits;
    Numbers weight;  ///< From pack_weight().
    double dt;       ///< See Query.
};

}  // namespace motes
