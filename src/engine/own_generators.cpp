#include "engine/own_generators.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/given_particles.hpp"

namespace motes {
namespace {

NewParticles births_of(Generator& generator, double t, double h, const Plan& plan) {
    NewParticles made = generator.emit(t, h);
    const auto keys = generator.keys<OwnBirthKeys>();
    if (made.velocities.empty()) made.velocities = {keys.velocity};
    if (made.masses.empty()) made.masses = {keys.mass};
    if (made.sizes.empty()) made.sizes = {keys.size};
    if (made.lifespans.empty()) made.lifespans = {keys.lifespan};
    if (made.colors.empty()) made.colors = {keys.color};
    try {
        check_given(made, made.positions.size(), plan);
        const double rounding = birth_slack * h + 1e-15 * t;
        for (double& time : made.times) {
            if (time < t - rounding || time > t + h + rounding)
                throw InputError(fmt::format("'times' must be within the step, not {}", time));
            time = std::clamp(time, t, t + h);
        }
    } catch (const InputError& error) {
        throw InputError(fmt::format("the generator '{}' at t = {:.9g}: {}", generator.type(), t, error.what()));
    }
    return made;
}

}  // namespace

void OwnGenerators::follow(const Plan& plan, const std::vector<int>& new_indices) {
    const std::map<std::size_t, Generator> before = std::exchange(running_, {});
    const Generators& generators = plan.system().generators;
    for (std::size_t i = 0; i < generators.size(); ++i) {
        if (!generators[i].is_own()) continue;
        const auto old = before.find(std::ranges::find(new_indices, static_cast<int>(i)) - new_indices.begin());
        running_.emplace(i, generators[i].instance(old != before.end() ? &old->second : nullptr));
    }
    made_.clear();
}

void OwnGenerators::add_births(const Plan& plan, const Simulation::Clock& clock, BirthSchedule& schedule,
                               Births& births) {
    if (running_.empty()) return;
    Simulation::Clock own = clock;
    std::int64_t end = clock.ticks + 1;
    if (plan.course_dt > 0) {
        const auto started_by = [&](double time) { return std::llround(std::ceil(time / plan.course_dt - 1e-6)); };
        own = {0, plan.course_dt};
        own.ticks = started_by(clock.time());
        end = started_by(clock.time(1));
    }
    for (; own.ticks < end; ++own.ticks) {
        for (auto& [index, generator] : running_) {
            const std::tuple key{index, own.time(), own.dt};
            if (!made_.contains(key)) made_.emplace(key, births_of(generator, own.time(), own.dt, plan));
            schedule.add_given(made_.at(key), static_cast<std::uint32_t>(index), own.time(), births);
        }
    }
}

}  // namespace motes
