#include "engine/arguments.hpp"

#include <algorithm>

#include "forces/force_types.hpp"
#include "generators/bodies.hpp"
#include "interactions/spring_network.hpp"

namespace motes {

std::vector<Force> forces_of(const System& system) {
    std::vector<Force> forces = system.forces;
    for (std::size_t i = 0; i < system.generators.size(); ++i) {
        if (const auto lattice = lattice_of(system.generators[i])) forces.push_back(springs_of(*lattice, i));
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
    const auto scaling = force.keys<ScalingKeys>();
    const bool scaled = scaling.scale_by_size || scaling.scale_by_mass;
    traits.reads_position |= confined;
    if (confined || (scaled && traits.coupled)) {
        traits.has_potential = traits.internal = false;
        traits.dissipates = true;
        traits.symmetric &= !traits.coupled;
    }
    return traits;
}

PreparedForce::PreparedForce(Force field, double step) : force(std::move(field)), dt(step) {
    force->prepare();
    traits = traits_of(*force);
    weight = pack_weight(*force);
}

Arguments::Arguments(const System& system, double dt, bool in_float) : constraints(system.constraints) {
    for (Force& force : forces_of(system)) add({std::move(force), dt});
    std::vector<Collider> solids = system.colliders;
    if (std::ranges::any_of(forces, [](const PreparedForce& force) { return force.traits.solid; })) {
        for (Collider& collider : solids) collider.set("use_size", true);
    }
    colliders = pack_colliders(solids, in_float);
}

std::span<const PreparedForce> Arguments::local_forces() const {
    return {forces.begin(), std::ranges::find_if(forces, [](const PreparedForce& f) { return f.traits.coupled; })};
}

void Arguments::add(PreparedForce force) {
    pack_regions(*force.force, regions);
    const auto place = force.traits.coupled ? forces.end() : forces.begin() + std::ssize(local_forces());
    forces.insert(place, std::move(force));
}

bool Arguments::steer(const std::optional<Vec3>& pointer, const std::optional<Vec3>& grab_target) {
    bool moved = false;
    for (PreparedForce& prepared : forces) {
        if (!pointer || !follows_pointer(*prepared.force)) continue;
        move_handle(*prepared.force, *pointer, true);
        moved = true;
    }
    if (grab && grab_target) {
        forces[*grab].force->set("target", *grab_target);
        moved = true;
    }
    return moved;
}

}  // namespace motes
