#include <glm/geometric.hpp>

#include "gpu/block_store.hpp"
#include "viewer/host.hpp"

namespace motes {
namespace {

/// Passes the particles whose rim is within `reach` pixels of the probe.
Filter cone_of(const Probe& probe, double drawn_size, double reach) {
    const glm::dmat4 clip = glm::transpose(probe.camera.to_clip(probe.size));  // a row in each column
    const glm::dvec2 half = probe.size / 2.0;
    const glm::dmat4 cone(clip[0] * half.x - clip[3] * (probe.pixel.x - half.x),
                          clip[1] * half.y + clip[3] * (probe.pixel.y - half.y),
                          glm::dvec4(0, 0, 0, drawn_size * probe.camera.pixel_scale(probe.size)), clip[3] * reach);
    return {.to_cone = glm::transpose(cone)};
}

}  // namespace

std::optional<std::pair<Pick, Particle>> pick_particle(const Simulation& simulation, const Probe& probe) {
    constexpr double margin = 8;  // pixels
    constexpr std::size_t most = 1'000'000;
    std::optional<std::pair<Pick, Particle>> best;
    std::pair<double, double> best_rank{forever, 0};
    for (std::size_t system = probe.first_system;
         system < std::min(probe.end_system, simulation.scene().systems.size()); ++system) {
        Engine& engine = simulation.engine(system);
        const double drawn_size = engine.plan().system().keys().drawn_size;
        // A surface has no gaps between its particles to click through.
        const double reach = engine.topology()->triangles.empty() ? margin : 3 * margin;
        engine.settle();
        const Particles<float> near =
            engine.on_gpu() ? store_of(engine).filtered(cone_of(probe, drawn_size, reach)) : Particles<float>();
        const ParticleView particles = engine.on_gpu() ? ParticleView(near, engine.time())
                                                       : engine.select(Selection::at_most(most, engine.slots()));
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
