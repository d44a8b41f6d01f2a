#pragma once

#include <vector>

namespace motes::python {

/// Lives while something is drawn, and is made with the GIL held. Graphics drivers stay running afterwards, since they
/// are slow to start; but a forked child would wait for ever on their threads, which it does not have.
class GraphicsUse {
public:
    GraphicsUse();
    GraphicsUse(const GraphicsUse&) = delete;
    GraphicsUse& operator=(const GraphicsUse&) = delete;
    ~GraphicsUse();

    /// Stops the drivers that we started, unless they are in use. Each side of a fork then starts its own.
    static void stop_drivers();

private:
    std::vector<void*> stopped_before_;
};

}  // namespace motes::python
