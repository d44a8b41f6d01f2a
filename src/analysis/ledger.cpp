#include "analysis/ledger.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace motes {

Conservation::Conservation(const Plan& plan) : energy(!plan.traits.dissipates), momentum(plan.traits.internal) {
    std::optional<Vec3> common_center;
    for (const PreparedForce& term : plan.forces()) {
        const PartType& type = term.force->part_type();
        certain &= is_built_in(*term.force) && !type.about.typed_formulas;
        if (term.traits.reads_position && term.traits.dissipates && !term.traits.has_potential)
            without_potential = term.force->type();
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
    energy &= system.constraints.empty();
    if (plan.has_pins || !system.colliders.empty() || !system.constraints.empty()) momentum = angular_momentum = false;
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

void Distance::add(const std::vector<Particle>& particles, const ParticleView& reference) {
    for (const Particle& particle : particles) {
        const std::size_t index = reference.find(particle.id);
        if (index < reference.size()) add(particle.position - reference[index].position);
    }
}

double Distance::rms() const { return count > 0 ? std::sqrt(sum_of_squares / static_cast<double>(count)) : 0; }

Scene reference_scene(Scene scene, double tolerance) {
    scene.set("precision", "double");
    for (System& system : scene.systems) {
        system.integrator = Integrator::named("rk45");
        system.set("tolerance", tolerance);
        system.set("substeps", 1);
        system.set("conserve_energy", false);
    }
    return scene;
}

}  // namespace motes
