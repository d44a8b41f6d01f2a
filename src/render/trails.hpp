#pragma once

#include "motes/simulation.hpp"
#include "particles/selection.hpp"

namespace motes {

/// Where a sample of each system's particles has been.
class Trails {
public:
    struct Record {
        std::int64_t step;
        double time;
        std::vector<Particle> particles;
    };

    /// Forgets whatever lies after the simulation's present, and notes the present if a record is due.
    void record(const Simulation& simulation);
    /// Until the next record is due.
    std::int64_t steps_until_due(const Simulation& simulation) const;
    void clear() { systems_.clear(); }

    std::span<const Record> records(std::size_t system) const;
    Selection selection(std::size_t system) const {
        return system < systems_.size() ? systems_[system].selection : Selection{};
    }

private:
    struct History {
        std::vector<Record> records;
        Selection selection;
        std::int64_t interval = 1;  ///< Steps between records.
    };
    std::vector<History> systems_;
};

}  // namespace motes
