#include "analysis/ledger.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "analysis/hardness.hpp"
#include "interactions/periodic_box.hpp"

namespace motes {
namespace {

/// Whether it makes no difference to the system's forces that a particle comes back on the other side.
bool is_seamlessly_periodic(const Plan& plan) {
    const auto wraps = [](const Constraint& constraint) {
        return static_cast<bool>(constraint.part_type().periodic_box);
    };
    const auto reaches_through = [](const PreparedForce& term) {
        return term.traits.meets || term.force->part_type().about.links_particles;
    };
    return plan.traits.meets && std::ranges::all_of(plan.system().constraints, wraps) &&
           std::ranges::all_of(plan.forces(), reaches_through);
}

}  // namespace

Conservation::Conservation(const Plan& plan) : energy(!plan.traits.dissipates), momentum(plan.traits.internal) {
    std::optional<Vec3> common_center;
    for (const PreparedForce& term : plan.forces()) {
        const PartType& type = term.force->part_type();
        certain &= is_built_in(*term.force) && !type.about.typed_formulas;
        if (term.traits.reads_position && term.traits.dissipates && !term.traits.has_potential)
            without_potential = term.force->type();
        may_rub |= term.traits.meets && term.traits.dissipates;
        if (term.traits.internal) continue;
        if (type.pivot && !common_center) common_center = type.pivot(*term.force);
        angular_momentum &= type.pivot && common_center == type.pivot(*term.force);
    }
    center = common_center.value_or(Vec3(0));
    const System& system = plan.system();
    for (const Collider& collider : system.colliders) {
        const auto contact = collider.keys<ContactKeys>();
        energy &= contact.kill || (contact.restitution == 1 && contact.friction == 0);
    }
    if (plan.has(Correction::interact)) {
        energy = false;
        may_rub = true;
    }
    if (!system.constraints.empty() && !is_seamlessly_periodic(plan)) energy = momentum = false;
    if (plan.has_pins || !system.colliders.empty()) momentum = angular_momentum = false;
    angular_momentum &= system.constraints.empty();
    may_rub &= angular_momentum;
    angular_momentum &= !may_rub;
}

auto Ledger::merged(const Entries& entries) -> Entries::value_type {
    Entries::value_type all;
    for (const auto& [id, totals] : entries) {
        all.first = mix_bits(all.first + id + 1);
        all.second.energy += totals.energy;
        all.second.momentum += totals.momentum;
        all.second.angular_momentum += totals.angular_momentum;
    }
    return all;
}

Ledger Ledger::bookmark() const {
    constexpr std::size_t most_entries = 256;
    if (last_.size() <= most_entries) return *this;
    Ledger copy = *this;
    copy.last_ = Entries{merged(last_)};
    copy.is_merged_ = true;
    return copy;
}

std::vector<Particle> Ledger::look(Engine& engine, Selection selection) {
    const bool coupled = engine.plan().traits.coupled;
    if (coupled) selection = {};
    auto [particles, potentials] = engine.sample(selection, Quantity::potential);
    const Vec3 center = Conservation(engine.plan()).center;
    Entries now;
    double kinetic = 0;
    for (std::size_t i = 0; i < particles.size(); ++i) {
        const Particle& p = particles[i];
        const Vec3 momentum = p.velocity * (p.mass * selection.stride);
        const double own_kinetic = glm::dot(momentum, p.velocity) / 2;
        now.push_back({p.id,
                       {own_kinetic + potentials[i].x * p.mass * selection.stride, momentum,
                        glm::cross(p.position - center, momentum)}});
        kinetic += own_kinetic;
    }
    peak_kinetic_ = std::max(peak_kinetic_, kinetic);

    // An edit can move the potential, and among coupled particles so can a birth or death.
    const auto id = [](const auto& entry) { return entry.first; };
    const Entries summary = std::exchange(is_merged_, false) ? Entries{merged(now)} : Entries();
    const Entries& present = summary.empty() ? now : summary;
    const std::shared_ptr<const Scene>& scene = engine.plan().scene;
    const bool comparable = (last_scene_ == scene || (last_scene_ && *last_scene_ == *scene)) &&
                            (!coupled || std::ranges::equal(present, last_, {}, id, id));
    double new_energy = 0;
    auto before = last_.begin();
    for (const auto& [own_id, totals] : present) {
        while (before != last_.end() && before->first < own_id) ++before;
        if (before == last_.end() || before->first != own_id) {
            new_energy += coupled ? totals.energy : std::abs(totals.energy);
        } else if (comparable) {
            change_.energy += totals.energy - before->second.energy;
            change_.momentum += totals.momentum - before->second.momentum;
            change_.angular_momentum += totals.angular_momentum - before->second.angular_momentum;
        }
    }
    first_energy_ += std::abs(new_energy);
    last_ = std::move(now);
    last_scene_ = engine.plan().scene;
    return std::move(particles);
}

void Distance::add(const Vec3& gap) {
    sum_of_squares += glm::dot(gap, gap);
    ++count;
}

void Distance::add(const std::vector<Particle>& particles, Engine& reference) {
    const ParticleView others = reference.particles();
    const PeriodicBox box = periodic_box_of(reference.plan().system());
    for (const Particle& particle : particles) {
        const std::size_t index = others.find(particle.id);
        if (index < others.size()) add(box.shortest(particle.position - others[index].position, 2 * particle.size));
    }
}

double Distance::rms() const { return count > 0 ? std::sqrt(sum_of_squares / static_cast<double>(count)) : 0; }

std::size_t substeps_of_rk4(const Scene& scene, System system) {
    system.integrator = Integrator::named("rk4");
    return std::max(system.substeps(scene), substeps_for_full_hardness(system, scene.keys().dt));
}

Scene reference_scene(Scene scene, double tolerance, std::size_t refinement) {
    scene.set("precision", "double");
    for (System& system : scene.systems) {
        const bool meet = particles_meet(system);
        system.set("substeps", meet ? std::min(refinement * substeps_of_rk4(scene, system), limits::substeps) : 1);
        system.integrator = Integrator::named(meet ? "rk4" : "rk45");
        system.set("tolerance", tolerance);
        system.set("conserve_energy", false);
    }
    return scene;
}

}  // namespace motes
