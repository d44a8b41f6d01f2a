#include "render/trails.hpp"

#include <algorithm>

#include "engine/engine.hpp"

namespace motes {
namespace {

constexpr std::size_t most_trails = 1000;  // in a system
constexpr std::size_t most_points = 30'000;

}  // namespace

void Trails::record(const Simulation& simulation) {
    const std::vector<System>& systems = simulation.scene().systems;
    if (systems_.size() != systems.size()) systems_.assign(systems.size(), {});
    for (std::size_t i = 0; i < systems.size(); ++i) {
        History& history = systems_[i];
        std::vector<Record>& records = history.records;
        const double length = systems[i].keys().trail;
        if (length == 0) {
            history = {};
            continue;
        }
        while (!records.empty() && records.back().step > simulation.steps()) records.pop_back();
        if (simulation.steps() % history.interval != 0 ||
            (!records.empty() && records.back().step == simulation.steps()))
            continue;
        records.erase(records.begin(),
                      std::ranges::lower_bound(records, simulation.time() - length, {}, &Record::time));

        Engine& engine = simulation.engine(i);
        history.selection.stride =
            std::max(history.selection.stride, Selection::at_most(most_trails, engine.slots()).stride);
        records.push_back({simulation.steps(), simulation.time(), engine.sample(history.selection).particles});
        // A path that grows too long is thinned, not cut.
        if (records.size() * (records.back().particles.size() + 1) > most_points) {
            history.interval *= 2;
            std::erase_if(records, [&](const Record& record) { return record.step % history.interval != 0; });
        }
    }
}

std::int64_t Trails::steps_until_due(const Simulation& simulation) const {
    std::int64_t steps = std::numeric_limits<std::int64_t>::max();
    for (std::size_t i = 0; i < simulation.scene().systems.size(); ++i) {
        const std::int64_t interval = i < systems_.size() ? systems_[i].interval : 1;
        if (simulation.scene().systems[i].keys().trail > 0)
            steps = std::min(steps, interval - simulation.steps() % interval);
    }
    return steps;
}

std::span<const Trails::Record> Trails::records(std::size_t system) const {
    return system < systems_.size() ? std::span(systems_[system].records) : std::span<const Record>();
}

}  // namespace motes
