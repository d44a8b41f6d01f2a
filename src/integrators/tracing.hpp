#pragma once

#include <functional>
#include <string>

#include "motes/tableau.hpp"

/// From a step, as a textbook writes it, to the tableau that the kernels and the GPU run.
namespace motes {

using Step = std::function<State(State, double, double, const Acceleration&)>;

/// Calls `step` once with h = 1, unit vectors for x and v, and an `a` that returns the next unit vector each time. The
/// states that it then makes hold their own weights. Whether the step really is that tableau is for mismatch() to say.
Tableau trace(const Step& step);

/// Replays `step` on random data of many sizes. Returns how it departs from the tableau, or nothing if it never does.
std::string mismatch(const Step& step, const Tableau& tableau);

struct Traced {
    Tableau tableau;       ///< Empty if the step is none.
    std::string mismatch;  ///< Then why.
};

Traced trace_and_replay(const Step& step);

}  // namespace motes
