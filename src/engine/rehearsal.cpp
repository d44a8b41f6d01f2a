#include "engine/rehearsal.hpp"

#include <glm/geometric.hpp>

#include "engine/stiffness.hpp"
#include "forces/force_types.hpp"
#include "interactions/self_contact.hpp"

namespace motes {
namespace {

constexpr double most_particle_steps = 2e6;  ///< About a tenth of a second.
constexpr double fewest_particles = 64;      ///< Fewer are no faster to step.
constexpr double fewest_steps = 500;         ///< Fewer seldom show anything.
constexpr std::int64_t steps_between_looks = 25;
constexpr double ruinous_spread = 4;  ///< Over that of the true motion.

/// The sum of the squared lengths of the springs.
double spread_of(const Simulation& simulation) {
    double sum = 0;
    simulation.particles().visit([&, topology = simulation.topology(0)](const auto& particles) {
        for (const Link& link : topology->springs) {
            const Vec3 span = topology->span(particles, link.first, link.second);
            sum += glm::dot(span, span);
        }
    });
    return sum;
}

Simulation start(const Scene& scene, System system, const Integrator& integrator, const Value& substeps) {
    system.integrator = integrator;
    system.set("substeps", substeps);
    Scene alone({.dt = scene.keys().dt, .precision = scene.keys().precision});
    alone.systems.push_back(std::move(system));
    return Simulation(std::move(alone), {.threads = 1});
}

}  // namespace

std::optional<bool> shakes_apart(const Scene& scene, System system, double steps, std::size_t substeps) {
    std::erase_if(system.generators, [](const Generator& generator) { return !brings_stiffness(generator); });
    std::erase_if(system.forces, [](const Force& force) { return force->traits().coupled || !is_built_in(*force); });
    leave_out_self_contact(system);
    double count = 0;
    for (const Generator& body : system.generators) count += static_cast<double>(body.initial_count());
    const double affordable = most_particle_steps / (std::max(count, fewest_particles) * static_cast<double>(substeps));
    if (affordable < std::min(steps, fewest_steps)) return {};

    Simulation trial = start(scene, system, system.integrator, substeps);
    // The true motion is followed only as far as it takes to account for the trial's spread.
    std::optional<Simulation> truth;
    double true_spread = spread_of(trial);
    while (static_cast<double>(trial.steps()) < std::min(steps, affordable)) {
        trial.step(steps_between_looks);
        if (!trial.failures().empty()) return true;
        for (const double spread = spread_of(trial); spread > ruinous_spread * true_spread;) {
            if (!truth) truth = start(scene, system, RungeKuttaIntegrator(), "auto");
            if (truth->steps() == trial.steps()) return true;
            truth->step(steps_between_looks);
            true_spread = std::max(true_spread, spread_of(*truth));
        }
    }
    return steps <= affordable ? std::optional(false) : std::nullopt;
}

}  // namespace motes
