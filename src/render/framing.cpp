#include "render/framing.hpp"

#include <algorithm>
#include <cmath>

#include "engine/engine.hpp"
#include "forces/force_types.hpp"

namespace motes {
namespace {

Bounds bounds_around(const std::vector<Particle>& particles, const Simulation& simulation) {
    Bounds bounds;
    for (int axis = 0; axis < 3 && !particles.empty(); ++axis) {
        for (const double side : {-1, 1}) {
            std::vector<double> reaches;
            for (const Particle& p : particles) reaches.push_back(side * p.position[axis] + p.size);
            (side < 0 ? bounds.low : bounds.high)[axis] = side * nearly_largest(reaches, 0.002);
        }
    }
    for (const System& system : simulation.scene().systems) {
        for (const Force& force : system.forces) {
            if (const auto handle = handle_of(*force)) bounds.add(handle->position);
        }
    }
    return bounds;
}

void add_samples(std::vector<Particle>& all, const Simulation& simulation) {
    for (std::size_t i = 0; i < simulation.scene().systems.size(); ++i)
        std::ranges::copy(few_particles(simulation, i), std::back_inserter(all));
}

}  // namespace

double nearly_largest(std::vector<double>& values, double share_above) {
    if (values.empty()) return 0;
    const auto place = values.end() - 1 - static_cast<std::ptrdiff_t>(share_above * static_cast<double>(values.size()));
    std::ranges::nth_element(values, place);
    return *place;
}

std::vector<Particle> few_particles(const Simulation& simulation, std::size_t system) {
    Engine& engine = simulation.engine(system);
    return engine.sample(Selection::at_most(2000, engine.slots())).particles;
}

Bounds bounds_of(const Simulation& simulation, const Trails& trails) {
    std::vector<Particle> particles;
    add_samples(particles, simulation);
    for (std::size_t i = 0; i < simulation.scene().systems.size(); ++i) {
        for (const auto& record : trails.records(i))
            particles.insert(particles.end(), record.particles.begin(), record.particles.end());
    }
    return bounds_around(particles, simulation);
}

Camera first_camera(const Simulation& simulation) {
    const Scene& scene = simulation.scene();
    Camera camera(scene.view);
    if (const ViewKeys view = scene.view.keys(); view.camera || view.height) return camera;
    std::vector<Particle> particles;
    add_samples(particles, simulation);

    // The trial takes a few independent particles of a few systems, for a bounded amount of work.
    const double duration = scene.keys().duration;
    Scene light = scene;
    std::erase_if(light.systems, [&](const System& system) {
        const bool custom = std::ranges::any_of(system.forces, [](const Force& f) { return !is_built_in(*f); });
        return custom || BirthSchedule::steady_population(system, duration) >
                             (sample_of(system, 200, duration).stride > 1 ? 1e7 : 200);
    });
    light.systems.resize(std::min<std::size_t>(light.systems.size(), 16));
    Simulation trial(light, {.threads = 1, .sample_size = 200});
    double work = 0;
    for (std::size_t i = 0; i < light.systems.size(); ++i) work += static_cast<double>(trial.substeps(i));
    const double steps = std::min(std::min(duration, 4.0) / trial.dt(), 5000 / std::max(work, 1.0));
    for (int look = 0; look < 20; ++look) {
        trial.step(static_cast<std::int64_t>(std::ceil(steps / 20)));
        add_samples(particles, trial);
    }
    camera.fit(bounds_around(particles, simulation));
    return camera;
}

}  // namespace motes
