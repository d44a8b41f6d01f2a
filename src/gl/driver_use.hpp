#pragma once

#include <vector>

namespace motes::gl {

/// For a program that forks: lives while something uses a graphics device. Drivers stay running afterwards, since they
/// are slow to start; but a forked child would wait for ever on their threads, which it does not have.
class DriverUse {
public:
    DriverUse();
    DriverUse(const DriverUse&) = delete;
    DriverUse& operator=(const DriverUse&) = delete;
    ~DriverUse();

    /// Stops the drivers that we started, unless they are in use. Each side of a fork then starts its own.
    static void stop_drivers();

private:
    std::vector<void*> stopped_before_;
};

}  // namespace motes::gl
