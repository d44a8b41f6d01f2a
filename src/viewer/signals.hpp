#pragma once

#include "platform/stop_signals.hpp"

namespace motes {

struct HeldSignals : StopSignals {
    HeldSignals() : StopSignals(unhandled) {}
};

}  // namespace motes
