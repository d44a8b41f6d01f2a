#include "engine/outlook.hpp"

#include <cmath>
#include <glm/glm.hpp>

#include "engine/engine.hpp"
#include "engine/force_sum.hpp"
#include "engine/stiffness.hpp"
#include "generators/bodies.hpp"
#include "model/lengths.hpp"

namespace motes {
namespace {

/// How far below `top` a wall can stop a particle that falls along the unit vector `down`.
double drop_to(const Solid& wall, const Vec3& top, const Vec3& down) {
    const Vec3 along = glm::transpose(wall.axes) * down;
    if (wall.kind == Solid::plane) return along.x < -0.3 ? (glm::dot(top, wall.axes[0]) - wall.high.x) / -along.x : 0;
    const double across = wall.kind == Solid::disc ? std::hypot(along.y, along.z) : 1;
    const Vec3 way = wall.center - top;
    if (!wall.hollow) return glm::dot(way, down) - wall.radius * across - glm::dot(glm::abs(along), wall.half());
    if (wall.kind == Solid::sphere) return glm::dot(way, down) + wall.radius;
    // The side of a drum, which has no ends. Nothing lands on a steep one.
    const double to_axis = glm::dot(way, down) - glm::dot(way, wall.axes[0]) * along.x;
    return across > 0.7 ? (to_axis / across + wall.radius) / across : 0;
}

/// The indices from `first` on, without stragglers a hundred times as far from the middle as most are. Those would
/// make everything dearer, and if they ever arrive, that step is taken again.
template <class T>
std::vector<std::uint32_t> crowd_of(const Particles<T>& particles, std::size_t first) {
    const auto position = particles.position.data();
    const auto median = [&](const auto& value_of) {
        std::vector<double> sample(std::min<std::size_t>(particles.count, 63));
        for (std::size_t i = 0; i < sample.size(); ++i) sample[i] = value_of(i * particles.count / sample.size());
        std::ranges::nth_element(sample, sample.begin() + std::ssize(sample) / 2);
        return sample[sample.size() / 2];
    };
    Vec3 middle;
    for (int axis = 0; axis < 3; ++axis) middle[axis] = median([&](std::size_t i) { return position.axis(axis)[i]; });
    const auto distance = [&](std::size_t i) { return length_of(position.at(i) - middle); };
    const double reach = 100 * median([&](std::size_t i) { return distance(i) + particles.size[i]; });
    std::vector<std::uint32_t> crowd;
    for (std::size_t i = first; i < particles.count; ++i) {
        if (distance(i) <= reach) crowd.push_back(static_cast<std::uint32_t>(i));
    }
    return crowd;
}

using Crowd = std::span<const std::uint32_t>;

/// The mean of the local forces on a few of the particles, and the mean of their sizes.
template <class T>
std::pair<Vec3, double> pull_on(const Particles<T>& all, Crowd crowd, double time, const Arguments& arguments) {
    const std::size_t count = std::min<std::size_t>(crowd.size(), 32);
    Particles<double> few;
    gather(few, all, count, [&](std::size_t i) { return crowd[i * crowd.size() / count]; });
    Workspace<double> workspace;
    const Interactions none;
    const auto forces = arguments.local_forces().first(arguments.grab.value_or(arguments.local_forces().size()));
    const ForceSum<double> sum = forces_at(forces, none, few, time, workspace, 1);
    const Vectors<double> pulls = workspace.vectors();
    sum.evaluate(Quantity::acceleration, pulls);
    std::pair mean(Vec3(0), 0.0);
    for (std::size_t i = 0; i < count; ++i) {
        if (pulls.at(i) * 0.0 != Vec3(0)) continue;
        mean.first += pulls.at(i) / static_cast<double>(count);
        mean.second += length_of(pulls.at(i)) / static_cast<double>(count);
    }
    return mean;
}

/// The pull times the height over which it can act.
template <class T>
double head_of(const Particles<T>& particles, Crowd crowd, double time, const System& system,
               const Arguments& arguments) {
    const auto [mean, strength] = pull_on(particles, crowd, time, arguments);
    if (strength == 0) return 0;
    const auto position = particles.position.data();
    Vec3 low(forever);
    Vec3 high(-forever);
    for (const std::size_t i : crowd) {
        low = glm::min(low, position.at(i));
        high = glm::max(high, position.at(i));
    }
    // A field that points every way gathers them at its middle.
    if (2 * length_of(mean) < strength) return strength * length_of(high - low) / 2;
    const Vec3 down = mean / length_of(mean);
    const Vec3 top =
        position.at(std::ranges::min(crowd, {}, [&](std::size_t i) { return glm::dot(position.at(i), down); }));
    double fall = 0;
    for (const Collider& collider : system.colliders) {
        if (collider.keys<ContactKeys>().kill) continue;
        for (const Solid& wall : solid_of(collider).walls()) fall = std::max(fall, drop_to(wall, top, down));
    }
    // With nothing to land on, they fall together.
    return strength * (fall > 0 ? fall : glm::dot(high - low, glm::abs(down)));
}

/// The fastest at which two can meet by their velocities alone. A speed that all share counts only if something can
/// stop some of them.
template <class T>
double speed_of(const Particles<T>& particles, Crowd crowd, bool may_be_stopped) {
    const auto velocity = particles.velocity.data();
    Vec3 mean(0);
    for (const std::size_t i : crowd) mean += velocity.at(i);
    mean /= static_cast<double>(crowd.size());
    double spread = 0;
    for (const std::size_t i : crowd) spread = std::max(spread, length_of(velocity.at(i) - mean));
    return spread + std::max(spread, may_be_stopped ? length_of(mean) : 0);
}

template <class T>
void add_balls(Outlook& outlook, const Particles<T>& particles, std::size_t first) {
    const auto count = static_cast<double>(particles.count - first);
    double mean_size = 0;
    double mean_mass = 0;
    for (std::size_t i = first; i < particles.count; ++i) {
        mean_size += particles.size[i] / count;
        mean_mass += particles.mass[i] / count;
    }
    for (std::size_t i = first; i < particles.count; ++i) {
        const double size = particles.size[i];
        const double mass = particles.mass[i];
        if (!(mass > 0) || (particles.style[i] & style_pinned) != 0) continue;
        outlook.lightest = std::min(outlook.lightest, mass);
        outlook.heaviest = std::max(outlook.heaviest, mass);
        if (size == 0) continue;
        outlook.smallest = std::min(outlook.smallest, std::max(size, mean_size / 10));
        // Twelve of its own size fit round a ball, and more in proportion to the area.
        const double touches =
            std::max(std::min(3 * std::pow(1 + size / mean_size, 2), static_cast<double>(particles.count)), 12.0);
        outlook.mass_share = std::max(outlook.mass_share, touches * mean_mass / (mass + mean_mass));
        outlook.touches_per_kg = std::max(outlook.touches_per_kg, touches / mass);
    }
}

}  // namespace

Outlook outlook_of(const ParticleView& view, std::size_t first, const System& system, const Arguments& arguments) {
    Outlook outlook;
    if (first >= view.size()) return outlook;
    view.visit([&](const auto& particles) {
        add_balls(outlook, particles, first);
        outlook.count = static_cast<double>(particles.count);
        const std::vector<std::uint32_t> crowd = crowd_of(particles, first);
        if (crowd.empty()) return;
        outlook.head = head_of(particles, crowd, view.time(), system, arguments);
        const double speed = speed_of(particles, crowd, first > 0 || !system.colliders.empty());
        outlook.speed = outlook.usual_speed = std::hypot(speed, std::sqrt(2 * outlook.head));
    });
    return outlook;
}

Outlook outlook_at_start(const System& system, double dt) {
    Outlook outlook{.dt = dt};
    if (!combined_traits(forces_of(system)).meets) return outlook;
    System few = system;
    few.colliders.clear();
    std::erase_if(few.forces, [](const Force& force) { return force->traits().coupled; });
    for (Generator& generator : few.generators) generator = few_of(generator, Stiffness::ample_draws);
    const auto scene = std::make_shared<Scene>(Scene({.dt = dt}));
    scene->systems.push_back(std::move(few));
    const auto engine = make_cpu_engine(false, 1);
    engine->configure(std::make_shared<Plan>(scene, 0), 0);
    outlook.include(outlook_of(engine->particles(), 0, system, engine->arguments()));
    outlook.count = BirthSchedule::steady_population(system, 1000 * dt);
    const Value given = system.keys().substeps;
    if (const auto* substeps = given.get_if<double>()) outlook.substep = dt / *substeps;
    return outlook;
}

std::vector<Demand> demands_of(const System& system, const Outlook& outlook) {
    std::vector<Demand> demands;
    for (const Force& force : forces_of(system)) {
        if (!force->traits().meets) continue;
        const std::unique_ptr<Interaction> interaction = force->interaction(system);
        if (auto demand = interaction ? interaction->tune(outlook) : std::nullopt)
            demands.push_back(std::move(*demand));
    }
    return demands;
}

Texts shown_of(const std::vector<Demand>& demands) {
    Texts lines;
    for (const Demand& demand : demands) {
        if (!demand.shown.empty()) lines.push_back(demand.shown);
    }
    return lines;
}

}  // namespace motes
