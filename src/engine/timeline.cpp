#include "motes/timeline.hpp"

#include "engine/history.hpp"

namespace motes {

Timeline::Timeline(Scene scene, SimulationOptions options, std::size_t budget_bytes)
    : Timeline(Simulation(std::move(scene), std::move(options)), budget_bytes) {}

Timeline::Timeline(Simulation simulation, std::size_t budget_bytes)
    : present_(std::move(simulation)), budget_(budget_bytes) {
    present_.history().keep_snapshots(budget_);
}

void Timeline::restart(Scene scene, SimulationOptions options) {
    History& history = present_.history();
    const bool released = history.reaches_back() && release_devices(present_.state());
    if (released) history.drop_snapshots();
    try {
        *this = Timeline(std::move(scene), std::move(options), budget_);
    } catch (const std::exception&) {
        if (released) history.recover(present_.state());
        throw;
    }
}

void Timeline::seek(std::int64_t step) { present_.seek(std::max(step, present_.earliest_step())); }

void Timeline::jump_near(std::int64_t step) {
    present_.history().jump_near(present_.state(), std::max(step, present_.earliest_step()));
}

std::int64_t Timeline::end() const { return present_.history().end(present_.state()); }
const Scene& Timeline::first_scene() const { return *present_.history().first_scene(); }
const std::vector<Timeline::Entry>& Timeline::log() const { return present_.history().log(); }
std::size_t Timeline::snapshot_bytes() const { return present_.history().snapshot_bytes(); }

}  // namespace motes
