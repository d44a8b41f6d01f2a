#include "engine/plan.hpp"

#include <algorithm>

#include "engine/birth_schedule.hpp"
#include "interactions/spring_network.hpp"
#include "platform/abandonment.hpp"

namespace motes {
namespace {

constexpr ForceTraits no_force{.reads_position = false,
                               .reads_velocity = false,
                               .reads_time = false,
                               .has_potential = true,
                               .dissipates = false,
                               .symmetric = true,
                               .internal = true};

ForceTraits operator+(const ForceTraits& a, const ForceTraits& b) {
    return {a.reads_position || b.reads_position,
            a.reads_velocity || b.reads_velocity,
            a.reads_time || b.reads_time,
            a.reads_rest || b.reads_rest,
            a.coupled || b.coupled,
            a.has_potential && b.has_potential,
            a.dissipates || b.dissipates,
            a.symmetric && b.symmetric,
            a.internal && b.internal};
}

}  // namespace

std::vector<Force> forces_of(const System& system) {
    std::vector<Force> forces = system.forces;
    for (std::size_t i = 0; i < system.generators.size(); ++i) {
        if (system.generators[i].schema().find("stiffness") == nullptr) continue;
        forces.push_back(springs_of(system.generators[i], i));
    }
    return forces;
}

ForceTraits traits_of(const ForceField& force) {
    ForceTraits traits = force.traits();
    if (traits.has_potential && !force.answers(Quantity::potential)) {
        traits.has_potential = false;
        traits.dissipates = true;
    }
    const bool confined = force.region || force.exclude;
    const bool scaled = force.flag("scale_by_size") || force.flag("scale_by_mass");
    traits.reads_position |= confined;
    if (confined || (scaled && traits.coupled)) {
        traits.has_potential = traits.internal = false;
        traits.dissipates = true;
        traits.symmetric &= !traits.coupled;
    }
    return traits;
}

ForceTraits combined_traits(const std::vector<Force>& forces) {
    ForceTraits sum = no_force;
    for (const Force& force : forces) sum = sum + traits_of(*force);
    return sum;
}

Tableau tableau_for(const Integrator& integrator, const ForceTraits& traits) {
    return traits.reads_velocity ? integrator.tableau : integrator.tableau.for_forces_of_position();
}

Selection sample_of(const System& system, std::size_t size, double duration) {
    if (combined_traits(system.forces).coupled || std::ranges::any_of(system.generators, &Generator::is_body))
        return {};
    return Selection::at_most(size, static_cast<std::size_t>(BirthSchedule::steady_population(system, duration)));
}

Plan::Plan(std::shared_ptr<const Scene> whole_scene, std::size_t system_index, const SimulationOptions& options,
           const std::optional<Vec3>& pointer)
    : scene(std::move(whole_scene)),
      index(system_index),
      in_float(scene->text("precision") == "float"),
      stream(mix_bits(scene->integer("seed") << 32U | (system().has("stream") ? system().integer("stream") : index))),
      // Float cannot tell a smaller error from its own rounding.
      tolerance(std::max(system().real("tolerance"), in_float ? 1e-6 : 0)),
      abandoned(options.abandoned),
      course_dt(options.course_dt),
      kept(options.sample_size > 0 ? sample_of(system(), options.sample_size, scene->real("duration")) : Selection{}),
      traits(no_force),
      colliders(pack_colliders(system().colliders, in_float)),
      optional{.previous = options.keep_previous, .energy = system().flag("conserve_energy")} {
    stop_if_abandoned();
    follow_traits();
    for (Force& force : forces_of(system())) {
        if (pointer && follows_pointer(*force)) force->set("position", *pointer);
        add(std::move(force));
    }
    mortal = kills = std::ranges::any_of(system().colliders, [](const Collider& c) { return c.flag("kill"); });
    for (const Generator& generator : system().generators) {
        mortal |= generator.real("lifespan") < forever;
        has_pins |= generator.is_body() && generator.list("pinned").rows() > 0;
    }
}

void Plan::add(Force force) {
    force->prepare();
    runs_user_code |= !is_built_in(*force);
    const ForceTraits own = traits_of(*force);
    Numbers weight = pack_weight(*force);
    terms.push_back({std::move(force), own, std::move(weight), scene->real("dt")});
    traits = traits + own;
    pack_regions(*terms.back().force, regions);
    follow_traits();
}

bool Plan::forces_are_constant() const {
    return !traits.reads_position && !traits.reads_velocity && !traits.reads_time && !traits.coupled;
}

bool Plan::limits_rebounds() const {
    // A bounce that is less elastic loses more than a stable step can add.
    const auto is_elastic = [](const Collider& collider) { return collider.real("restitution") > 0.8; };
    const auto adds_no_energy = [](const PreparedForce& term) {
        return term.traits.has_potential ||
               (!term.traits.reads_position && !term.traits.reads_time && term.traits.symmetric);
    };
    return !forces_are_constant() && std::ranges::any_of(system().colliders, is_elastic) &&
           std::ranges::all_of(terms, adds_no_energy);
}

void Plan::follow_traits() {
    tableau = tableau_for(system().integrator, traits);
    if (forces_are_constant() && method() == Integrator::Method::fixed_step) tableau = tableau.for_constant_forces();
    optional.rest = traits.reads_rest;
}

}  // namespace motes
