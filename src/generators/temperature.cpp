#include "generators/temperature.hpp"

#include <cmath>
#include <glm/geometric.hpp>

#include "generators/randomness.hpp"
#include "platform/abandonment.hpp"
#include "platform/parallel.hpp"

namespace motes {
namespace {

constexpr std::size_t chunk_size = 4096;

/// Sums over some particles, with their velocities at kT = 1.
struct Moments {
    double count = 0;
    double mass = 0;
    Vec3 momentum{0};
    double twice_energy = 0;

    void operator+=(const Moments& other) {
        count += other.count;
        mass += other.mass;
        momentum += other.momentum;
        twice_energy += other.twice_energy;
    }
};

/// Calls visit(index in the run, mass, velocity at kT = 1) for each particle that can be warmed.
template <class T, class Visit>
void for_each_draw(const Particles<T>& particles, std::size_t first, const BirthRun& run, int threads,
                   const Visit& visit) {
    parallel_chunks(run.count, chunk_size, threads, [&](std::size_t start, std::size_t count) {
        stop_if_abandoned();
        for (std::size_t i = start; i < start + count; ++i) {
            const double mass = particles.mass[first + i];
            if (mass > 0 && (particles.style[first + i] & style_pinned) == 0)
                visit(i, mass, ParticleDraws(run, i, ParticleDraws::warming).normal_vector() / std::sqrt(mass));
        }
    });
}

template <class T>
Moments moments_of(const Particles<T>& particles, std::size_t first, const BirthRun& run, int threads) {
    std::vector<Moments> chunks(run.count / chunk_size + 1);
    for_each_draw(particles, first, run, threads, [&](std::size_t i, double mass, const Vec3& velocity) {
        chunks[i / chunk_size] += {1, mass, mass * velocity, glm::dot(mass * velocity, velocity)};
    });
    Moments all;
    for (const Moments& chunk : chunks) all += chunk;
    return all;
}

}  // namespace

double temperature_of(const Generator& generator) { return generator.is_own() ? 0 : generator.real("temperature"); }

template <class T>
void warm(Particles<T>& particles, std::size_t first, const System& system, const BirthRun& run, int threads) {
    if (run.given != nullptr) return;
    const Generator& generator = system.generators[run.generator];
    double scale = std::sqrt(temperature_of(generator));
    if (scale == 0) return;
    Vec3 drift(0);
    const bool together = run.count == generator.initial_count();
    if (const Moments all = together ? moments_of(particles, first, run, threads) : Moments(); all.count > 1) {
        drift = all.momentum / all.mass;
        scale *= std::sqrt((3 * all.count - 3) / (all.twice_energy - glm::dot(all.momentum, drift)));
    }
    const auto velocities = particles.velocity.data();
    for_each_draw(particles, first, run, threads, [&](std::size_t i, double /*mass*/, const Vec3& velocity) {
        velocities.set(first + i, velocities.at(first + i) + scale * (velocity - drift));
    });
}

template void warm(Particles<float>&, std::size_t, const System&, const BirthRun&, int);
template void warm(Particles<double>&, std::size_t, const System&, const BirthRun&, int);

}  // namespace motes
