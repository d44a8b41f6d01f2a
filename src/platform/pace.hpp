#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace motes {

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Learns how many steps fit in a span of real time, so that a long run can be cut into pieces of about that length.
class Pace {
public:
    explicit Pace(double seconds) : seconds_(seconds) {}

    std::int64_t steps() const { return steps_; }
    void record(std::int64_t steps, double seconds) {
        if (steps < steps_ && seconds < seconds_) return;
        // It grows slowly, because a scene that is filling up costs more with each step.
        const double fitting = static_cast<double>(steps) * std::min(seconds_ / seconds, 4.0);
        steps_ = static_cast<std::int64_t>(std::clamp(fitting, 1.0, 1e6));
    }

private:
    double seconds_;
    std::int64_t steps_ = 1;
};

}  // namespace motes
