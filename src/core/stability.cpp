#include "core/stability.hpp"

#include <cmath>
#include <glm/glm.hpp>

#include "core/bodies.hpp"
#include "core/engine.hpp"
#include "core/force_sum.hpp"
#include "motes/limits.hpp"

namespace motes {
namespace {

/// The system with a few particles of each generator at time 0.
Scene probe_scene(System system) {
    constexpr std::size_t enough = 256;
    std::erase_if(system.forces,
                  [](const Force& force) { return force->traits().coupled && force->type() != "springs"; });
    const bool ids_matter =
        std::ranges::any_of(system.forces, [](const Force& force) { return force->type() == "springs"; });
    for (Generator& generator : system.generators) {
        if (generator.is_body() && !ids_matter && generator.initial_count() > 20'000)
            generator = miniature_of(generator);
        if (generator.is_body() || (generator.has("count") && (ids_matter || generator.integer("count") < enough)))
            continue;
        generator.set("rate", {});
        generator.set("desired_num_particles", {});
        generator.set("count", enough);
    }
    Scene scene;
    scene.systems.push_back(std::move(system));
    return scene;
}

/// The size of each particle's 3x3 derivative by position, or by velocity: its largest singular value.
std::vector<double> local_rates(const ForceSum<double>& forces, Workspace<double>& workspace, bool by_position) {
    const std::size_t count = forces.tile.count;
    const Vectors<double> zero = workspace.vectors();
    const Blocks<double> blocks = workspace.blocks();
    for (int axis = 0; axis < 3; ++axis) {
        const Vectors<double> unit = workspace.vectors();
        std::fill_n(unit.axis(axis), count, 1);
        forces.evaluate_local(Quantity::derivative, blocks.at(axis), by_position ? unit : zero,
                              by_position ? zero : unit);
    }
    std::vector<double> rates(count);
    for (std::size_t i = 0; i < count; ++i) {
        const glm::dmat3 block(blocks[0].at(i), blocks[1].at(i), blocks[2].at(i));
        Vec3 direction(0.6, 0.64, 0.48);
        for (int iteration = 0; iteration < 12 && glm::length(block * direction) > 0; ++iteration) {
            direction = glm::normalize(block * direction * block);
        }
        rates[i] = glm::length(block * direction);
    }
    return rates;
}

/// How much one step magnifies the motion: the spectral radius of the method on x'' = -omega^2 x - damping x'.
double growth(const Tableau& tableau, const Stiffness& stiffness, double h) {
    std::vector<glm::dvec2> accelerations;  // each as a multiple of the starting x and v
    const auto state = [&](const Stage& stage) {
        glm::dmat2 result(1, h * stage.time, 0, 1);
        for (std::size_t j = 0; j < stage.position.size(); ++j) {
            result[0] += h * h * stage.position[j] * accelerations[j];
            result[1] += h * stage.velocity[j] * accelerations[j];
        }
        return result;
    };
    for (const Stage& stage : tableau.stages) {
        accelerations.push_back(state(stage) * glm::dvec2(-stiffness.omega_squared, -stiffness.damping));
    }
    const glm::dmat2 step = state(tableau.result);
    const double half_trace = (step[0][0] + step[1][1]) / 2;
    const double discriminant = half_trace * half_trace - glm::determinant(step);
    return discriminant < 0 ? std::sqrt(glm::determinant(step)) : std::abs(half_trace) + std::sqrt(discriminant);
}

double fastest_rate(const Stiffness& stiffness) {
    return std::max(std::sqrt(stiffness.omega_squared), stiffness.damping);
}

}  // namespace

Stiffness estimate_stiffness(const System& system) {
    const auto engine = make_cpu_engine(false, 1);
    engine->configure(
        std::make_shared<Plan>(std::make_shared<Scene>(probe_scene(system)), 0, SimulationOptions{}, std::nullopt), 0);
    const ParticleView view = engine->particles();
    Stiffness stiffness;
    view.visit([&]<class T>(const Particles<T>& particles) {
        if constexpr (std::is_same_v<T, double>) {
            Workspace<double> workspace;
            const ForceSum<double> forces = forces_at(std::span(engine->terms()), particles, 0, workspace, 1);
            std::vector<double> omega_squared = local_rates(forces, workspace, true);
            std::vector<double> damping = local_rates(forces, workspace, false);
            const auto mobility = [&](std::size_t i) {
                return (particles.style[i] & style_pinned) != 0 ? 0 : 1 / particles.mass[i];
            };
            // Gershgorin's bound, which holds however the springs come to lie.
            for (const Link& link : engine->topology()->springs) {
                for (const std::uint32_t end : {link.first, link.second}) {
                    const double shared = mobility(end) + std::sqrt(mobility(link.first) * mobility(link.second));
                    omega_squared[end] += link.stiffness * shared;
                    damping[end] += link.damping * shared;
                }
            }
            for (std::size_t i = 0; i < particles.count; ++i) {
                if (mobility(i) == 0) continue;
                stiffness = {std::max(stiffness.omega_squared, omega_squared[i]),
                             std::max(stiffness.damping, damping[i])};
            }
        }
    });
    return stiffness;
}

double stable_step(const Integrator& integrator, const Stiffness& stiffness) {
    const double rate = fastest_rate(stiffness);
    if (rate == 0 || integrator.method != Integrator::Method::fixed_step) return forever;
    const auto bounded = [&](double h) { return growth(integrator.tableau, stiffness, h) <= 1 + 1e-12; };
    const double stride = 0.01 / rate;
    double low = 0;
    while (low < 1000 * stride && bounded(low + stride)) low += stride;
    if (low == 0) return 0;
    for (double gap = stride / 2; gap > 1e-9 * low; gap /= 2) {
        if (bounded(low + gap)) low += gap;
    }
    return low;
}

std::size_t automatic_substeps(const System& system, double dt) {
    const Stiffness stiffness = estimate_stiffness(system);
    const double limit = stable_step(system.integrator, stiffness);
    // A method that grows at any step at least grows slowly at this one.
    const double step = limit > 0 ? 0.9 * limit : 0.01 / fastest_rate(stiffness);
    return static_cast<std::size_t>(std::clamp<double>(std::ceil(dt / step), 1, limits::substeps));
}

}  // namespace motes
