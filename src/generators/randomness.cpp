#include "generators/randomness.hpp"

#include <cmath>

#include "generators/temperature.hpp"

namespace motes {
namespace {

struct Randomness {
    double position;
    double velocity;
    double size;

    bool any() const { return position > 0 || velocity > 0 || size > 0; }
};

Randomness randomness_of(const Generator& body) {
    const auto read = [&](const char* key) { return body.schema().find(key) != nullptr ? body.real(key) : 0; };
    return {read("position_randomness"), read("velocity_randomness"), read("size_randomness")};
}

}  // namespace

Vec3 ParticleDraws::normal_vector() {
    // Marsaglia's polar method.
    const auto normal_pair = [&] {
        for (;;) {
            const double u = uniform();
            const double v = uniform();
            const double square = u * u + v * v;
            if (square >= 1) continue;
            const double scale = std::sqrt(-2 * std::log(square) / square);
            return std::pair(u * scale, v * scale);
        }
    };
    const auto [x, y] = normal_pair();
    return {x, y, normal_pair().first};
}

void scatter(std::span<Particle> particles, const Generator& body, const BirthRun& run) {
    const Randomness randomness = randomness_of(body);
    if (!randomness.any()) return;
    for (std::size_t i = 0; Particle & particle : particles) {
        ParticleDraws draws(run, i++, ParticleDraws::scattering);
        particle.position += randomness.position * draws.uniform_vector();
        particle.velocity += randomness.velocity * draws.uniform_vector();
        particle.size *= 1 + randomness.size * draws.uniform();
    }
}

bool depends_on_seed(const Generator& generator) {
    return !generator.is_body() || temperature_of(generator) > 0 || randomness_of(generator).any();
}

}  // namespace motes
