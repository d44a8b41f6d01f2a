#pragma once

#include "generators/bodies.hpp"
#include "generators/randomness.hpp"
#include "particles/births.hpp"
#include "platform/parallel.hpp"

namespace motes {

/// Sets the particles from `first` on to those of a body.
template <class T>
void place_body(Particles<T>& particles, std::size_t first, const Generator& body, const BirthRun& run, int threads) {
    parallel_chunks(run.count, 1024, threads, [&](std::size_t start, std::size_t count) {
        std::vector<Particle> laid_out = lay_out(body, start, count);
        scatter(laid_out, body, run.part(start, count));
        for (std::size_t i = first + start; const Particle& particle : laid_out) {
            particles.position.data().set(i, particle.position + 0.0);
            particles.velocity.data().set(i, particle.velocity + 0.0);
            particles.mass[i] = static_cast<T>(particle.mass);
            particles.size[i] = static_cast<T>(particle.size);
            particles.lifespan[i] = static_cast<T>(particle.lifespan);
            particles.birth[i] = run.origin;
            particles.style[i++] = particle.style | run.generator << style_generator_shift;
        }
    });
    const List pinned = body.keys<BodyKeys>().pinned;
    for (const double index : pinned.numbers()) {
        const std::size_t i = first + static_cast<std::size_t>(index);
        particles.style[i] |= style_pinned;
        particles.velocity.data().set(i, Vec3(0));
    }
}

}  // namespace motes
