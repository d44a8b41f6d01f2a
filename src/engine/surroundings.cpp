#include "motes/surroundings.hpp"

#include <fmt/format.h>

#include "engine/force_sum.hpp"
#include "engine/run_state.hpp"

namespace motes {
namespace {

/// Whose density and count mean most: those of a force that sets the particles' mass, and then of one that makes them
/// solid.
int aptness_of(const PreparedForce& prepared) {
    return prepared.force->part_type().mass_and_size ? 2 : prepared.traits.solid ? 1 : 0;
}

template <class T>
void measure(Particles<T>& particles, Engine& engine, int threads) {
    const std::span forces(engine.arguments().forces);
    const Interactions& interactions = engine.interactions();
    Workspace<T> workspace;
    const ForceSum<T> sum = forces_at(forces, interactions, particles, engine.time(), workspace, threads);
    const Vectors<T> found = workspace.vectors();
    int best = -1;
    for (std::size_t i = 0; i < forces.size(); ++i) {
        if (!forces[i].traits.meets || interactions.of(i) == nullptr) continue;
        const Query<T> query{sum.tile, found, false, Quantity::surroundings, {}, {}, threads, 1, interactions.box()};
        interactions.of(i)->evaluate(query);
        if (aptness_of(forces[i]) > best) {
            best = aptness_of(forces[i]);
            std::copy_n(found.x, particles.count, particles.density.data());
            std::copy_n(found.z, particles.count, particles.neighbours.data());
        }
        // A region or a scaling changes the pressure as it does the force.
        if (!forces[i].weight.empty()) sum.kernel.weigh(query, found, forces[i].weight.data());
        for (std::size_t j = 0; j < particles.count; ++j) particles.pressure[j] += found.y[j];
    }
    pad(particles);
}

}  // namespace

bool has_surroundings(const Simulation& simulation, std::size_t system) {
    return simulation.state().engine(system).plan().traits.meets;
}

Surroundings::Surroundings(const Simulation& simulation, std::size_t system) {
    if (!has_surroundings(simulation, system)) {
        throw InputError(fmt::format("system {} has no density, pressure or neighbours: those need a built-in force "
                                     "between neighbours, such as 'contact' or 'liquid'",
                                     system),
                         "system");
    }
    Engine& engine = simulation.engine(system);
    time_ = engine.time();
    engine.particles().visit([&]<class T>(const Particles<T>& present) {
        Particles<T>& copy = particles_.emplace<Particles<T>>(present);
        OptionalColumns columns = copy.optional;
        columns.density = columns.pressure = columns.neighbours = true;
        use_optional_columns(copy, columns);
        // A search that halted the system would only fail again.
        const bool can_search = !engine.failure() || !engine.failure()->out_of_room;
        if (can_search && copy.count > 0) measure(copy, engine, simulation.options().threads);
    });
}

double Surroundings::density(std::size_t index) const {
    return particles().visit([&](const auto& all) -> double { return all.density[index]; });
}

double Surroundings::pressure(std::size_t index) const {
    return particles().visit([&](const auto& all) -> double { return all.pressure[index]; });
}

std::size_t Surroundings::neighbours(std::size_t index) const {
    return particles().visit([&](const auto& all) { return static_cast<std::size_t>(all.neighbours[index]); });
}

ParticleView Surroundings::particles() const {
    return std::visit([&](const auto& all) { return ParticleView(all, time_); }, particles_);
}

}  // namespace motes
