#pragma once

#include "integrators/tracing.hpp"

namespace motes {

/// What steps on a motion that is known exactly show of a method.
struct Measured {
    int order = 0;
    int order_with_velocity = 0;
    std::size_t evaluations = 1;  ///< In one step.
};

/// A step that throws on these data, or never ends, gets the values above. A run will show its error.
Measured measure(const Step& step);

}  // namespace motes
