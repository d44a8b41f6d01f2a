#pragma once

#include "engine/engine.hpp"

namespace motes {

/// Steps a small sample of a system on a back end and on the CPU, with the same shaders as the whole would have, from
/// several moments of its run. Returns what the back end got wrong or refused; or nothing.
std::string try_out(Backend& backend, const Plan& plan);

}  // namespace motes
