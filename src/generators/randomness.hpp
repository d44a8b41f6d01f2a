#pragma once

#include "motes/generator.hpp"
#include "motes/particles.hpp"
#include "particles/births.hpp"

/// The random values that a particle gets outside the formulas of births.glsl.
namespace motes {

/// A sequence that is a pure function of a generator's stream, a particle's serial number and a purpose: SplitMix64.
class ParticleDraws {
public:
    enum Purpose { scattering, warming };

    ParticleDraws(const BirthRun& run, std::size_t index, Purpose purpose)
        : state_(mix_bits(mix_bits(std::uint64_t{run.stream} << 8U | purpose) + golden * (run.first_serial + index))) {}

    /// Uniform between -1 and 1, and never either.
    double uniform() { return (static_cast<double>(mix_bits(state_ += golden) >> 12U) + 0.5) * 0x1p-51 - 1; }
    Vec3 uniform_vector() { return {uniform(), uniform(), uniform()}; }
    /// Of mean 0 and variance 1 on each axis.
    Vec3 normal_vector();

private:
    static constexpr std::uint64_t golden = 0x9e3779b97f4a7c15U;
    std::uint64_t state_;
};

/// Applies a body's randomness of position, velocity and size, if it has any, to the particles of `run`.
void scatter(std::span<Particle> particles, const Generator& body, const BirthRun& run);

/// Whether another seed gives it other particles.
bool depends_on_seed(const Generator& generator);

}  // namespace motes
