#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct LiquidKeys {
    static constexpr About about{
        "liquid", "Particles are parcels of a liquid that keeps its volume. It sets their mass and size."};

    double spacing = 0.1;
    double density = 1000;
    Optional<double> viscosity = {};
    Optional<double> sound_speed = {};
    MOTES_FORCE_KEYS;

    void describe(Table& table) {
        table.add(spacing, "spacing", "m", "Between particles at rest. Each stands for a cube of this side.", positive);
        table.add(density, "density", "kg/m^3", "At rest.", positive);
        table.add(viscosity, "viscosity", "m^2/s", "Kinematic. Unset: just enough to come to rest.", not_negative);
        table.add(sound_speed, "sound_speed", "m/s", "Higher is stiffer, and slower. Unset: stiff enough.", positive);
    }
    ForceTraits traits() const;
    std::pair<double, double> mass_and_size() const;
    std::unique_ptr<Interaction> interaction(const System& system) const;
};

struct LiquidForceField : Typed<BuiltInForceField, LiquidKeys> {
    using Typed::Typed;
};

}  // namespace motes
