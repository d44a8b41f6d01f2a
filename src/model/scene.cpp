#include "motes/scene.hpp"

#include <cmath>

namespace motes {

void Scene::scale_particles(double factor) {
    const auto times_factor = [&](Whole count) { return std::ceil(count.number() * factor); };
    for (System& system : systems) {
        bool scaled = false;
        for (Generator& generator : system.generators) {
            if (generator.is_body() || generator.is_own()) continue;
            scaled = true;
            const auto [rate, count, desired] = generator.keys<EmissionKeys>();
            if (desired) {
                generator.set("desired_num_particles", times_factor(*desired));
            } else if (count) {
                generator.set("count", times_factor(*count));
            } else {
                generator.set("rate", generator.rate() * factor);
            }
        }
        if (scaled && factor > 1) system.set("drawn_size", system.keys().drawn_size / std::sqrt(factor));
    }
}

}  // namespace motes
