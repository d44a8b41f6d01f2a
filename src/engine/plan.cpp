#include "engine/plan.hpp"

#include <algorithm>

#include "engine/birth_schedule.hpp"
#include "engine/stability.hpp"
#include "generators/temperature.hpp"
#include "interactions/self_contact.hpp"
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
            a.internal && b.internal,
            a.needs_mass || b.needs_mass,
            a.meets || b.meets,
            a.solid || b.solid};
}

}  // namespace

ForceTraits combined_traits(const std::vector<Force>& forces) {
    ForceTraits sum = no_force;
    for (const Force& force : forces) sum = sum + traits_of(*force);
    return sum;
}

Tableau tableau_for(const Integrator& integrator, const ForceTraits& traits) {
    return traits.reads_velocity ? integrator.tableau : integrator.tableau.for_forces_of_position();
}

bool begins_by_predicting(const Tableau& tableau) {
    return tableau.stages.size() == 2 && !tableau.result.velocity.empty() && tableau.result.velocity[0] == 0 &&
           tableau.for_forces_of_position().stages.size() == 1;
}

Selection sample_of(const System& system, std::size_t size, double duration) {
    const auto is_listed = [](const Generator& generator) {
        return generator.is_body() || generator.is_own() ||
               (generator.initial_count() > 0 && temperature_of(generator) > 0);
    };
    if (combined_traits(system.forces).coupled || std::ranges::any_of(system.generators, is_listed)) return {};
    return Selection::at_most(size, static_cast<std::size_t>(BirthSchedule::steady_population(system, duration)));
}

Plan::Plan(std::shared_ptr<const Scene> whole_scene, std::size_t system_index, const SimulationOptions& options)
    : scene(std::move(whole_scene)),
      index(system_index),
      dt(scene->keys().dt),
      in_float(scene->keys().precision == "float"),
      stream(mix_bits(scene->keys().seed << 32U | system().keys().stream.value_or(index))),
      // Float cannot tell a smaller error from its own rounding.
      tolerance(std::max(system().keys().tolerance, in_float ? 1e-6 : 0)),
      abandoned(options.abandoned),
      course_dt(options.course_dt),
      kept(options.sample_size > 0 ? sample_of(system(), options.sample_size, scene->keys().duration) : Selection{}),
      arguments(system(), dt, in_float) {
    stop_if_abandoned();
    outlook.dt = dt;
    optional.previous = options.keep_previous;
    optional.energy = system().keys().conserve_energy;
    mortal = kills =
        std::ranges::any_of(system().colliders, [](const Collider& c) { return c.keys<ContactKeys>().kill; });
    for (const Generator& generator : system().generators) {
        mortal |= generator.keys<ParticleKeys>().lifespan < forever;
        has_pins |= generator.is_body() && generator.keys<BodyKeys>().pinned.rows() > 0;
    }
    lay_out_passes();
    optional.rest = traits.reads_rest;
    optional.acceleration = reuses_acceleration();
}

void Plan::allow_for(const Outlook& expected) {
    outlook = expected;
    substeps = std::max(least_substeps, demanded_substeps(system(), outlook));
}

void Plan::hold(std::uint64_t id) {
    // As stiff as the step allows; a light particle in a heavy cloth needs all of that.
    const double stiffest =
        (method() == Integrator::Method::implicit ? 30 : 0.22) / (dt / static_cast<double>(substeps));
    // A ball or a drop would be shot through its neighbours.
    const double frequency = traits.solid ? std::min(stiffest, 0.5 / dt) : stiffest;
    arguments.grab = arguments.local_forces().size();
    arguments.add({GrabForceField(id, Vec3(0), frequency), dt});
    held = id;
    lay_out_passes();
}

Plan Plan::without_interactions() const {
    Plan plan = *this;
    std::erase_if(plan.arguments.forces, [](const PreparedForce& force) { return force.traits.coupled; });
    plan.lay_out_passes();
    return plan;
}

void Plan::lay_out_passes() {
    traits = no_force;
    for (const PreparedForce& force : forces()) traits = traits + force.traits;
    tableau = tableau_for(system().integrator, traits);
    if (forces_are_constant() && method() == Integrator::Method::fixed_step) tableau = tableau.for_constant_forces();

    corrections.clear();
    if (conserves_energy()) corrections.push_back({Correction::keep_energy});
    if (!arguments.colliders.empty()) corrections.push_back({Correction::collide});
    if (limits_rebounds()) corrections.push_back({Correction::limit_rebounds});
    if (traits.coupled && has_self_contact(system())) corrections.push_back({Correction::interact});
    for (std::size_t i = 0; i < arguments.constraints.size(); ++i) corrections.push_back({Correction::constrain, i});
    if (conserves_energy() && corrections.size() > 1) corrections.push_back({Correction::record_energy});

    const auto is_own = [](const PreparedForce& force) { return !is_built_in(*force.force); };
    needs_attempts = is_as_written() || std::ranges::any_of(system().generators, &Generator::is_own) ||
                     (traits.coupled && std::ranges::any_of(forces(), is_own));
}

bool Plan::forces_are_constant() const {
    return !traits.reads_position && !traits.reads_velocity && !traits.reads_time && !traits.coupled;
}

bool Plan::reuses_acceleration() const {
    return traits.meets && method() == Integrator::Method::fixed_step && begins_by_predicting(tableau);
}

bool Plan::limits_rebounds() const {
    // The short substeps of particles that meet leave little to take back, at three times the cost.
    if (traits.meets) return false;
    // A bounce that is less elastic loses more than a stable step can add.
    const auto is_elastic = [](const Collider& collider) { return collider.keys<ContactKeys>().restitution > 0.8; };
    const auto adds_no_energy = [](const PreparedForce& prepared) {
        return prepared.traits.has_potential ||
               (!prepared.traits.reads_position && !prepared.traits.reads_time && prepared.traits.symmetric);
    };
    return !forces_are_constant() && std::ranges::any_of(system().colliders, is_elastic) &&
           std::ranges::all_of(forces(), adds_no_energy);
}

}  // namespace motes
