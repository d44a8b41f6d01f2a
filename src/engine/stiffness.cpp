#include "engine/stiffness.hpp"

#include <cmath>
#include <glm/glm.hpp>
#include <numeric>

#include "engine/engine.hpp"
#include "engine/force_sum.hpp"
#include "generators/bodies.hpp"
#include "model/lengths.hpp"
#include "model/part_type.hpp"

namespace motes {
namespace {

bool is_springs(const Force& force) { return force->part_type().about.links_particles; }

/// Whether the force adds anything to the estimate.
bool is_stiff(const Force& force) {
    const ForceTraits traits = force->traits();
    return traits.coupled ? is_springs(force) : traits.reads_position || traits.reads_velocity;
}

/// The system with a few particles of each generator at time 0.
Scene probe_scene(System system, double dt, std::size_t draws) {
    std::erase_if(system.forces, [](const Force& force) { return !is_stiff(force); });
    system.colliders.clear();
    const bool ids_matter = std::ranges::any_of(system.forces, is_springs);
    for (Generator& generator : system.generators) {
        if (generator.is_body() && !ids_matter && generator.initial_count() > 20'000)
            generator = miniature_of(generator);
        if (!generator.is_body() && !generator.is_own() && !(ids_matter && generator.keys<EmissionKeys>().count))
            generator = few_of(generator, draws);
    }
    Scene scene({.dt = dt});
    scene.systems.push_back(std::move(system));
    return scene;
}

/// The columns of each particle's 3x3 derivative by position, or by velocity.
Matrices<double> local_derivatives(const ForceSum<double>& forces, Workspace<double>& workspace, bool by_position) {
    const Vectors<double> zero = workspace.vectors();
    const Vectors<double> unit = workspace.vectors();
    const Matrices<double> matrices = workspace.matrices();
    for (int axis = 0; axis < 3; ++axis) {
        std::fill_n(unit.axis(axis), forces.tile.count, 1);
        forces.evaluate_local(Quantity::derivative, matrices.at(axis), by_position ? unit : zero,
                              by_position ? zero : unit);
        std::fill_n(unit.axis(axis), forces.tile.count, 0);
    }
    return matrices;
}

/// By power iteration; 0 if the matrix is not finite, as at a singularity or for a mass of 0.
double largest_singular_value(glm::dmat3 matrix) {
    const Vec3 sizes = glm::abs(matrix[0]) + glm::abs(matrix[1]) + glm::abs(matrix[2]);
    const double scale = sizes.x + sizes.y + sizes.z;
    if (!std::isnormal(scale)) return 0;
    matrix /= scale;
    // With entries below 1 and a largest singular value above 1/9, this power neither overflows nor underflows.
    const glm::dmat3 square = glm::transpose(matrix) * matrix;
    const glm::dmat3 fourth = square * square;
    const glm::dmat3 eighth = fourth * fourth;
    const Vec3 direction = eighth * (eighth * (eighth * Vec3(0.6, 0.64, 0.48)));
    return direction == Vec3(0) ? 0 : scale * glm::length(matrix * glm::normalize(direction));
}

Mode local_mode(const glm::dmat3& by_position, const glm::dmat3& by_velocity) {
    return {largest_singular_value(by_position), largest_singular_value(by_velocity),
            largest_singular_value((by_velocity - glm::transpose(by_velocity)) / 2.0)};
}

/// What is left of a local force's `damping` without the part that only turns the velocity.
double dissipation(const Mode& local) {
    const double turned = local.damping > 0 ? local.turning / local.damping : 0;
    return turned < 1 - 1e-6 ? local.damping * std::sqrt(1 - turned * turned) : 0;
}

double mobility_of(double mass) { return mass > 0 ? 1 / mass : 0; }

double dot(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus{},
                              [](const Vec3& u, const Vec3& v) { return glm::dot(u, v); });
}

void normalise(std::vector<Vec3>& vectors) {
    const double length = std::sqrt(dot(vectors, vectors));
    for (Vec3& vector : vectors) vector /= length;
}

/// A unit vector with some of every mode in it.
std::vector<Vec3> scattered(std::size_t count) {
    std::vector<Vec3> vectors(count);
    for (std::uint64_t serial = 0; Vec3 & vector : vectors) {
        for (int axis = 0; axis < 3; ++axis) vector[axis] = static_cast<double>(mix_bits(++serial) >> 32U) - 0x1p31;
    }
    normalise(vectors);
    return vectors;
}

/// Turns the unit vector `u` toward the top eigenvector of a symmetric matrix with no eigenvalue below `lowest`. The
/// Chebyshev polynomial stays within 1 up to u's Rayleigh quotient, and rises faster than any other beyond it.
template <class Matrix>
void sharpen(std::vector<Vec3>& u, const Matrix& matrix, double lowest, int degree) {
    std::vector<Vec3> product = matrix(u);
    const double radius = (dot(u, product) - lowest) / 2;
    if (!(radius > 0)) return;
    std::vector<Vec3> before(u.size(), Vec3(0));
    for (int order = 1; order <= degree; ++order) {
        if (order > 1) product = matrix(u);
        const double factor = (order == 1 ? 1 : 2) / radius;
        for (std::size_t i = 0; i < u.size(); ++i)
            before[i] = factor * (product[i] - (lowest + radius) * u[i]) - before[i];
        std::swap(u, before);
    }
    normalise(u);
}

}  // namespace

bool brings_stiffness(const Settings& part) { return lattice_of(part).has_value(); }

bool needs_same_substeps(const System& a, const System& b) {
    const auto stiff_forces = [](std::vector<Force> forces) {
        std::erase_if(forces, [](const Force& force) { return !is_stiff(force) && !force->traits().meets; });
        return forces;
    };
    const auto weigh_alike = [](const Generator& one, const Generator& other) {
        return one.type() == other.type() && std::ranges::all_of(one.schema().parameters, [&](const Parameter& key) {
                   const bool is_appearance = key.traits.keeps_particles && !key.traits.in_formulas;
                   return is_appearance || key.name == "rate" || one.get(key.name) == other.get(key.name);
               });
    };
    return a.keys().substeps == b.keys().substeps && a.integrator == b.integrator && a.constraints == b.constraints &&
           std::ranges::equal(a.generators, b.generators, weigh_alike) &&
           stiff_forces(a.forces) == stiff_forces(b.forces);
}

Stiffness Stiffness::of_bodies(const System& system) {
    std::vector<Node> nodes;
    std::vector<Link> springs;
    for (const Generator& generator : system.generators) {
        if (!brings_stiffness(generator)) continue;
        const Generator body = patch_of(generator);
        const auto first = static_cast<std::uint32_t>(nodes.size());
        for (const Particle& particle : lay_out(body, 0, body_size(body)))
            nodes.push_back({particle.position, mobility_of(particle.mass)});
        const List pinned = body.keys<BodyKeys>().pinned;
        for (const double index : pinned.numbers()) nodes.at(first + static_cast<std::size_t>(index)).mobility = 0;
        for (Link link : connect(body).springs) {
            link.first += first;
            link.second += first;
            springs.push_back(link);
        }
    }
    return {std::move(nodes), springs, {}};
}

Stiffness Stiffness::of_system(const System& system, double dt, std::size_t draws) {
    if (std::ranges::none_of(system.forces, is_stiff)) return of_bodies(system);
    stop_if_abandoned();
    const auto scene = std::make_shared<Scene>(probe_scene(system, dt, draws));
    const auto engine = make_cpu_engine(false, 1);
    engine->configure(std::make_shared<Plan>(scene, 0, SimulationOptions{}), 0);
    std::vector<Node> nodes;
    engine->particles().visit([&]<class T>(const Particles<T>& particles) {
        if constexpr (std::is_same_v<T, double>) {
            Workspace<double> workspace;
            const ForceSum<double> forces =
                forces_at(engine->arguments().forces, engine->interactions(), particles, 0, workspace, 1);
            const Matrices<double> by_position = local_derivatives(forces, workspace, true);
            const Matrices<double> by_velocity = local_derivatives(forces, workspace, false);
            nodes.reserve(particles.count);
            for (std::size_t i = 0; i < particles.count; ++i) {
                Node& node = nodes.emplace_back(Node{forces.tile.position.at(i), 0});
                if ((particles.style[i] & style_pinned) != 0) continue;
                const auto own = [i](const Matrices<double>& b) {
                    return glm::dmat3(b[0].at(i), b[1].at(i), b[2].at(i));
                };
                node.mobility = mobility_of(particles.mass[i]);
                node.local = local_mode(own(by_position), own(by_velocity));
            }
        }
    });
    return {std::move(nodes), engine->topology()->springs, engine->topology()->box};
}

Stiffness::Stiffness(std::vector<Node> nodes, std::span<const Link> links, const PeriodicBox& box)
    : nodes_(std::move(nodes)) {
    // Gershgorin's bound: the sum over a row of the matrix.
    std::vector<Mode> rows(nodes_.size());
    double least_relaxation = forever;  // damping over stiffness, in s
    springs_.reserve(links.size());
    for (const Link& link : links) {
        stop_if_abandoned();
        const std::array ends{link.first, link.second};
        const std::array roots{std::sqrt(nodes_[link.first].mobility), std::sqrt(nodes_[link.second].mobility)};
        for (const std::uint32_t end : ends) {
            rows[end].omega_squared += link.stiffness * (nodes_[end].mobility + roots[0] * roots[1]);
            rows[end].damping += link.damping * (nodes_[end].mobility + roots[0] * roots[1]);
        }
        if (link.stiffness > 0) least_relaxation = std::min(least_relaxation, link.damping / link.stiffness);

        const Vec3 span = box.shortest(nodes_[link.second].position - nodes_[link.first].position, 0);
        const double length = length_of(span);
        // A stretched spring also resists motion across it.
        const double across = link.stiffness * (length > 0 ? std::max(1 - link.rest_length / length, 0.0) : 1);
        springs_.push_back(
            {ends, roots, length > 0 ? span / length : span, link.stiffness - across, across, link.damping});
    }
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        const Mode& local = nodes_[i].local;
        const double omega_squared = local.omega_squared + rows[i].omega_squared;
        bound_ = {std::max(bound_.omega_squared, omega_squared),
                  std::max(bound_.damping, local.damping + rows[i].damping)};
        if (omega_squared > least_damped_.omega_squared) {
            const double of_springs = rows[i].omega_squared > 0 ? least_relaxation * rows[i].omega_squared : 0;
            least_damped_ = {omega_squared, dissipation(local) + of_springs};
        }
        if (local.turning > fastest_turning_.turning) fastest_turning_ = {0, dissipation(local), local.turning};
    }
}

auto Stiffness::times(const Displacements& u, double by_position, double by_velocity) const -> Displacements {
    stop_if_abandoned();
    Displacements product(u.size());
    for (std::size_t i = 0; i < u.size(); ++i)
        product[i] = (by_position * nodes_[i].local.omega_squared + by_velocity * nodes_[i].local.damping) * u[i];
    for (const auto& [ends, roots, axis, along, across, damping] : springs_) {
        const Vec3 moved = roots[0] * u[ends[0]] - roots[1] * u[ends[1]];
        const Vec3 force =
            by_position * across * moved + (by_position * along + by_velocity * damping) * glm::dot(moved, axis) * axis;
        product[ends[0]] += roots[0] * force;
        product[ends[1]] -= roots[1] * force;
    }
    return product;
}

bool Stiffness::has_mode(double h, const std::function<bool(const Mode&)>& test) const {
    if (test(fastest_turning_)) return true;
    // A step is limited by the stiffest mode; by h^2 K + 2 h B for kicks and drifts; and by h^2 K - h B for Euler.
    for (const double by_velocity : {0.0, 2 * h, -h}) {
        if (by_velocity != 0 && bound_.damping == 0) break;
        const auto matrix = [&](const Displacements& u) { return times(u, h * h, by_velocity); };
        Displacements u = scattered(nodes_.size());
        for (int degree = 2; degree <= 64; degree *= 2) {
            sharpen(u, matrix, std::min(by_velocity, 0.0) * bound_.damping, degree);
            if (test({dot(u, times(u, 1, 0)), dot(u, times(u, 0, 1))})) return true;
        }
    }
    return false;
}

}  // namespace motes
