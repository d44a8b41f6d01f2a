#pragma once

#include <map>

#include "engine/birth_schedule.hpp"

namespace motes {

/// Runs those of a system's generators that have an emit() of their own.
class OwnGenerators {
public:
    /// Takes up the plan's. Those that carry on, by `new_indices` from BirthSchedule::follow(), keep their state.
    void follow(const Plan& plan, const std::vector<int>& new_indices);
    /// Adds the births of the step from `clock`. Throws what emit() throws, or InputError if its result is bad.
    void add_births(const Plan& plan, const Simulation::Clock& clock, BirthSchedule& schedule, Births& births);
    void step_accepted() { made_.clear(); }

    /// The generator at this index, as emit() has left it.
    Generator& running(std::size_t index) { return running_.at(index); }

private:
    std::map<std::size_t, Generator> running_;
    /// By generator, t and h. A step that is tried again must not advance a generator twice.
    std::map<std::tuple<std::size_t, double, double>, NewParticles> made_;
};

}  // namespace motes
