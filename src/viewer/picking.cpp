#include <glm/geometric.hpp>

#include "viewer/theatre.hpp"

namespace motes {

std::optional<std::pair<Pick, Particle>> pick_particle(const Simulation& simulation, const Probe& probe) {
    constexpr double margin = 8;  // pixels
    constexpr std::size_t most = 1'000'000;
    std::optional<std::pair<Pick, Particle>> best;
    std::pair<double, double> best_rank{forever, 0};
    for (std::size_t system = probe.first_system;
         system < std::min(probe.end_system, simulation.scene().systems.size()); ++system) {
        Engine& engine = simulation.engine(system);
        const double drawn_size = engine.plan().system().real("drawn_size");
        // A surface has no gaps between its particles to click through.
        const double reach = engine.topology()->triangles.empty() ? margin : 3 * margin;
        const ParticleView particles = engine.select(Selection::at_most(most, engine.slots()));
        for (std::size_t i = 0; i < particles.size(); ++i) {
            const Particle particle = particles[i];
            const std::optional<Vec3> place = probe.camera.project(particle.position, probe.size);
            if (!place) continue;
            const double miss = glm::distance(glm::dvec2(*place), probe.pixel) - particle.size * drawn_size * place->z;
            // Of those that cover the pixel, the one in front.
            const std::pair rank{std::max(miss, 0.0), -glm::dot(particle.position, probe.camera.toward_camera())};
            if (miss > reach || rank >= best_rank) continue;
            best_rank = rank;
            best = {{system, particle.id}, particle};
        }
    }
    return best;
}

}  // namespace motes
