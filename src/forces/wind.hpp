#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct WindKeys {
    static constexpr About about{"wind", "Gusts that vary smoothly in space and time, over an optional steady breeze."};

    double magnitude = 1;
    Vec3 steady = {0, 0, 0};
    Vec3 gusts = {0.6, 0.15, 0.2};
    double wavelength = 12;
    double frequency = 0.45;
    MOTES_FORCE_KEYS;

    void describe(Table& table) {
        table.add(magnitude, "magnitude", "N", "Multiplies both the steady part and the gusts.");
        table.add(steady, "steady", "", "The steady part.");
        table.add(gusts, "gusts", "", "The weight of the gusts on each axis.");
        table.add(wavelength, "wavelength", "m", "Of the largest gusts.", positive);
        table.add(frequency, "frequency", "1/s", "How fast the gusts change.", not_negative);
    }
    static ForceTraits traits() { return {.reads_velocity = false, .needs_mass = true}; }
};

struct WindForceField : Typed<BuiltInForceField, WindKeys> {
    using Typed::Typed;
    explicit WindForceField(double magnitude) : Typed(Keys{.magnitude = magnitude}) {}
};

}  // namespace motes
