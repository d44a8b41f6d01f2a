#include "render/framing.hpp"

#include <algorithm>
#include <cmath>

#include "contact/solid.hpp"
#include "engine/engine.hpp"
#include "forces/force_types.hpp"
#include "generators/bodies.hpp"

namespace motes {
namespace {

constexpr std::size_t most_tried = 200;  // particles of a system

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

/// A crowd that meets is too dear for a trial. A few of its particles that pass through each other go to much the same
/// places, except that they do not spread.
void thin_out(System& crowd) {
    std::erase_if(crowd.forces, [](const Force& force) { return force->traits().coupled; });
    for (Generator& generator : crowd.generators) generator = few_of(generator, most_tried / crowd.generators.size());
}

/// A crowd spreads over the floor of its container, unless that is a far larger room.
void add_containers(Bounds& bounds, const System& crowd) {
    for (const Collider& collider : crowd.colliders) {
        const Solid solid = solid_of(collider);
        Vec3 half(solid.radius);
        for (int axis = 0; axis < 3 && solid.kind != Solid::sphere; ++axis)
            half += glm::abs(solid.axes[axis]) * solid.half()[axis];
        if (!solid.hollow || solid.kind == Solid::plane ||
            glm::length(half) > 4 * glm::distance(bounds.low, bounds.high))
            continue;
        bounds.add(solid.center - half);
        bounds.add(solid.center + half);
    }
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
    const auto is_crowd = [&](const System& system) {
        return combined_traits(system.forces).meets && BirthSchedule::steady_population(system, duration) > most_tried;
    };
    std::erase_if(light.systems, [&](const System& system) {
        const bool custom = std::ranges::any_of(system.forces, [](const Force& f) { return !is_built_in(*f); });
        const double most = sample_of(system, most_tried, duration).stride > 1 ? 1e7 : most_tried;
        return custom || (!is_crowd(system) && BirthSchedule::steady_population(system, duration) > most);
    });
    light.systems.resize(std::min<std::size_t>(light.systems.size(), 16));
    for (System& system : light.systems) {
        if (is_crowd(system) && !system.colliders.empty()) thin_out(system);
    }
    std::erase_if(light.systems, is_crowd);
    Simulation trial(light, {.threads = 1, .sample_size = most_tried});
    double work = 0;
    for (std::size_t i = 0; i < light.systems.size(); ++i) {
        const double crowding = std::max(static_cast<double>(trial.engine(i).slots()) / (4 * most_tried), 1.0);
        work += static_cast<double>(trial.substeps(i)) * crowding;
    }
    const double steps = std::min(std::min(duration, 4.0) / trial.dt(), 5000 / std::max(work, 1.0));
    for (int look = 0; look < 20; ++look) {
        trial.step(static_cast<std::int64_t>(std::ceil(steps / 20)));
        add_samples(particles, trial);
    }
    Bounds bounds = bounds_around(particles, simulation);
    for (const System& system : scene.systems) {
        if (is_crowd(system) && !bounds.empty()) add_containers(bounds, system);
    }
    camera.fit(bounds);
    return camera;
}

}  // namespace motes
