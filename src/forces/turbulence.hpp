#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct TurbulenceKeys {
    static constexpr About about{"turbulence", "Curl noise: eddies that stir particles without gathering them."};

    double strength = 1;
    double wavelength = 4;
    double frequency = 0.2;
    MOTES_FORCE_KEYS;

    void describe(Table& table) {
        table.add(strength, "strength", "m/s^2", "The RMS acceleration.");
        table.add(wavelength, "wavelength", "m", "Of the largest eddies.", positive);
        table.add(frequency, "frequency", "1/s", "How fast the eddies change.", not_negative);
    }
    static ForceTraits traits() { return {.reads_velocity = false}; }
};

struct TurbulenceForceField : Typed<BuiltInForceField, TurbulenceKeys> {
    using Typed::Typed;
};

}  // namespace motes
