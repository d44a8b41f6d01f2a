#pragma once

#include <algorithm>
#include <cmath>

#include "model/part_type.hpp"

namespace motes {

/// The births that the MIT 6.837 program makes in the step of `dt` from `time`: as many as keep `desired_num_particles`
/// alive. It works this out in float and rounds down, but makes at least one.
inline double course_rule(const Generator& generator, double time, double dt) {
    const double desired = generator.keys<EmissionKeys>().desired_num_particles->number();
    const double lifespan = generator.keys<ParticleKeys>().lifespan;
    float count = static_cast<float>(dt) * static_cast<float>(desired) / static_cast<float>(lifespan);
    if (const auto& factor = generator.part_type().course_factor) count *= static_cast<float>(factor(generator, time));
    return std::max(1.0F, std::floor(count));
}

}  // namespace motes
