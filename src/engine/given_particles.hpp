#pragma once

#include "engine/plan.hpp"
#include "generators/appearance.hpp"
#include "generators/placing.hpp"
#include "particles/births.hpp"
#include "particles/storage.hpp"

/// Particles and states that a program gives: by a generator's emit(), or by Simulation::emit(), kill() and set().
namespace motes {

/// Throws InputError unless each list has no row, one, or `count`, and the plan can step what they hold.
void check_given(const NewParticles& given, std::size_t count, const Plan& plan);

template <class Row>
Row row_of(const std::vector<Row>& list, std::size_t i, const Row& otherwise) {
    return list.empty() ? otherwise : list[list.size() == 1 ? 0 : i];
}

/// Sets the particles from `first` on to those of a run that is given.
template <class T>
void place_given(Particles<T>& particles, std::size_t first, const BirthRun& run) {
    const NewParticles& given = *run.given;
    const std::uint32_t common_tint = tint_of(row_of(given.colors, 0, Vec3(1)));
    for (std::size_t row = run.first_serial, i = first; i < first + run.count; ++row, ++i) {
        // Adding 0 turns -0 into 0, as in newborn().
        particles.position.data().set(i, given.positions[row] + 0.0);
        particles.velocity.data().set(i, row_of(given.velocities, row, Vec3(0)) + 0.0);
        particles.mass[i] = static_cast<T>(row_of(given.masses, row, 1.0));
        particles.size[i] = static_cast<T>(row_of(given.sizes, row, 0.05));
        particles.lifespan[i] = static_cast<T>(row_of(given.lifespans, row, forever));
        particles.birth[i] = run.origin;
        particles.style[i] = (given.colors.size() > 1 ? tint_of(given.colors[row]) : common_tint) |
                             run.generator << style_generator_shift;
    }
}

/// Whether its particles are listed, by a program or a body, and not drawn by a formula.
inline bool is_listed(const BirthRun& run, const System& system) {
    return run.given != nullptr || system.generators[run.generator].is_body();
}

template <class T>
void place_listed(Particles<T>& particles, std::size_t first, const System& system, const BirthRun& run, int threads) {
    if (run.given != nullptr) return place_given(particles, first, run);
    place_body(particles, first, system.generators[run.generator], run, threads);
}

/// Leaves the particle for the next sweep.
template <class T>
void end_life(Particles<T>& particles, std::size_t i, double now) {
    particles.lifespan[i] = std::min(particles.lifespan[i], static_cast<T>(now - particles.birth[i]));
}

template <class T>
void carry_out(const command::Kill& kill, Particles<T>& particles, double now) {
    for (const std::uint64_t id : *kill.ids) {
        if (const std::size_t i = particles.find(id); i < particles.count) end_life(particles, i, now);
    }
}

template <class T>
void carry_out(const command::Set& set, Particles<T>& particles, double /*now*/) {
    const auto position = particles.position.data();
    const auto velocity = particles.velocity.data();
    for (std::size_t row = 0; row < set.ids->size(); ++row) {
        const std::size_t i = particles.find((*set.ids)[row]);
        if (i == particles.count) continue;
        position.set(i, row_of(set.state->positions, row, position.at(i)) + 0.0);
        if ((particles.style[i] & style_pinned) == 0)
            velocity.set(i, row_of(set.state->velocities, row, velocity.at(i)) + 0.0);
        if (particles.optional.previous && !set.state->positions.empty())
            particles.previous.data().set(i, position.at(i));
    }
    pad(particles);
}

}  // namespace motes
