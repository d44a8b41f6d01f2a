#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/outlook.hpp"
#include "engine/plan.hpp"
#include "engine/stability.hpp"
#include "generators/bodies.hpp"
#include "interactions/interaction.hpp"
#include "interactions/periodic_box.hpp"
#include "model/part_type.hpp"
#include "motes/limits.hpp"

/// What a system and a scene can say of their parts taken together.
namespace motes {
namespace {

void check_generator(const Generator& generator) {
    if (generator.needs_loading())
        throw InputError("'file' has not been read with these keys: set 'file' again, or call load_points()", "file");
    if (generator.source) refuse_overruled(generator, lists_set_by_hand(generator));
    generator.check();
    if (generator.is_own()) generator.instance();  // refuses one that was sliced
}

void check_spring_ends(const System& system) {
    std::size_t count = 0;
    for (const Generator& generator : system.generators) {
        if (generator.rate() > 0 || generator.follows_course() || generator.is_own()) return;
        count += generator.initial_count();
    }
    if (count > limits::particles) {
        throw InputError(fmt::format("the system has {} particles; the limit is {}", count, limits::particles));
    }
    for (const Force& force : system.forces) {
        if (!force->part_type().about.links_particles) continue;
        const List pairs = force->keys<SpringsKeys>().pairs;
        for (const double id : pairs.numbers()) {
            if (id < static_cast<double>(count)) continue;
            throw InputError(fmt::format("'pairs' names id {}, but the system has {} particles", id, count), "pairs");
        }
    }
}

void check_test_particles(const System& system) {
    const auto needs_mass = std::ranges::find_if(system.forces, [](const Force& f) { return f->traits().needs_mass; });
    if (needs_mass == system.forces.end()) return;
    for (const Generator& generator : system.generators) {
        for (const char* key : {"mass", "masses", "total_mass"}) {
            if (generator.schema().find(key) == nullptr || key_overruling(generator, key) != nullptr) continue;
            const List* each = generator.get(key).get_if<List>();
            if (each != nullptr ? std::ranges::count(each->numbers(), 0.0) == 0 : generator.get(key) != Value(0))
                continue;
            throw InputError(fmt::format("'{}' makes a particle of mass 0, but the force '{}' divides by the mass", key,
                                         (*needs_mass)->type()),
                             key);
        }
    }
}

void check_neighbours(const System& system) {
    for (const Force& force : forces_of(system)) {
        if (!force->traits().meets || !force->interaction(system)) continue;  // which refuses too small a box
        if (system.integrator.method != Integrator::Method::implicit) continue;
        throw InputError(fmt::format("{} cannot solve for the force '{}', whose pairs come and go; use an explicit "
                                     "integrator, such as verlet",
                                     system.integrator.name, force->type()),
                         "integrator");
    }
}

void check_conservable(const System& system) {
    for (const Force& force : forces_of(system)) {
        const ForceTraits traits = traits_of(*force);
        if (traits.has_potential && !traits.dissipates) continue;
        throw InputError(fmt::format("'conserve_energy' needs forces that keep energy, but '{}' {}", force->type(),
                                     traits.has_potential ? "is damped or moves" : "has no potential"),
                         "conserve_energy");
    }
}

std::string note_on_order(const System& system) {
    const Integrator& integrator = system.integrator;
    if (integrator.order_with_velocity >= integrator.order) return {};
    std::string note;
    for (const Force& force : forces_of(system)) {
        if (!force->traits().reads_velocity) continue;
        if (is_built_in(*force)) {
            return fmt::format(
                "{} cannot keep order {} here, because a force depends on velocity: it falls to order {}",
                integrator.name, integrator.order, integrator.order_with_velocity);
        }
        // A user's force is only assumed to read velocity, until it says otherwise.
        note = fmt::format("{} keeps order {} only if the force '{}' does not depend on velocity", integrator.name,
                           integrator.order, force->type());
    }
    return note;
}

/// Of a lattice that is much finer or coarser than the particles that a force makes of it.
void note_spacings(const System& system, Texts& notes) {
    for (const Force& force : system.forces) {
        if (!force->part_type().mass_and_size) continue;
        const double own = 2 * force->part_type().mass_and_size(*force).second;
        for (const Generator& generator : system.generators) {
            if (generator.schema().find("spacing") == nullptr) continue;
            const double spacing = generator.real("spacing");
            if (std::abs(std::log2(spacing / own)) < 0.9) continue;
            notes.push_back(fmt::format(
                "the {} has a spacing of {:g} and the force '{}' one of {:g}, so it starts far from its density",
                generator.type(), spacing, force->type(), own));
        }
    }
}

}  // namespace

void System::validate() const {
    if (generators.size() > limits::generators) {
        throw InputError(fmt::format("a system takes at most {} generators", limits::generators));
    }
    integrator.check();
    for (const Generator& generator : generators) check_generator(generator);
    for (const Collider& collider : colliders) collider.check();
    for (const Constraint& constraint : constraints) constraint.check();
    for (const Force& force : forces) {
        force->check();
        if (force->region) force->region->check();
        if (force->exclude) force->exclude->check();
    }
    if (std::ranges::any_of(generators, &Generator::follows_course) &&
        std::ranges::any_of(generators, [](const Generator& generator) { return generator.rate() > 0; })) {
        throw InputError("one system cannot mix 'rate' with 'desired_num_particles'", "desired_num_particles");
    }
    check_spring_ends(*this);
    check_test_particles(*this);
    check_wrapped_bodies(*this);
    check_neighbours(*this);
    if (flag("conserve_energy")) check_conservable(*this);
}

Texts System::notes() const {
    Texts notes;
    if (integrator.method == Integrator::Method::as_written) {
        notes.push_back(fmt::format("{} runs as written, on the CPU and more slowly, because {}", integrator.name,
                                    integrator.why_as_written()));
    }
    if (integrator.order == 0)
        notes.push_back(fmt::format("{} does not approach the true motion as its step shrinks", integrator.name));
    if (std::string note = note_on_order(*this); !note.empty()) notes.push_back(std::move(note));
    note_spacings(*this, notes);
    return notes;
}

std::size_t System::evaluations_per_step() const {
    if (integrator.method == Integrator::Method::as_written) return std::max<std::size_t>(integrator.evaluations(), 1);
    const ForceTraits traits = combined_traits(forces_of(*this));
    const Tableau tableau = tableau_for(integrator, traits);
    return traits.meets && integrator.method == Integrator::Method::fixed_step && begins_by_predicting(tableau)
               ? 1
               : std::max<std::size_t>(tableau.stages.size(), 1);
}

std::size_t System::substeps(const Scene& scene) const {
    return std::max(least_substeps(scene, *this), demanded_substeps(*this, outlook_at_start(*this, scene.keys().dt)));
}

std::size_t System::substeps(double dt) const { return substeps(Scene({.dt = dt})); }

void Scene::validate() const {
    if (systems.size() > limits::systems)
        throw InputError(fmt::format("a scene takes at most {} systems", limits::systems));
    view.check();
    for (const Integrator& own : integrators) own.check();
    for (const System& system : systems) system.validate();
}

}  // namespace motes
