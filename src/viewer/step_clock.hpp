#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace motes {

/// Turns real time into whole steps of fixed length. Time that is missed is dropped, never made up in a burst.
class StepClock {
public:
    /// The steps that have come due, `seconds` after the last call.
    std::int64_t take(double seconds, double steps_per_second) {
        constexpr double longest_frame = 0.1;
        owed_ += std::min(seconds * steps_per_second, std::max(longest_frame * steps_per_second, 1.0));
        const double whole = std::floor(owed_);
        owed_ -= whole;
        return static_cast<std::int64_t>(std::min(whole, 1e15));
    }
    double seconds_until_due(double steps_per_second) const { return (1 - owed_) / steps_per_second; }

private:
    double owed_ = 0;
};

}  // namespace motes
