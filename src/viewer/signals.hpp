#pragma once

#include <vector>

namespace motes {

/// While it lives, a SIGINT, SIGTERM or SIGHUP that would end the process is held back until it is destroyed, so that
/// work can be saved first. The same signal again ends the process at once. Signals that the program handles or
/// ignores are left to it.
class HeldSignals {
public:
    HeldSignals();
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals();

    static bool has_arrived();

private:
    std::vector<int> held_;
};

}  // namespace motes
