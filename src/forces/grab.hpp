#pragma once

#include "motes/force_field.hpp"

namespace motes {

struct GrabKeys {
    static constexpr About about{.name = "grab", .help = "Holds one particle under the mouse.", .hidden = true};

    double id_high = 0;
    double id_low = 0;
    Vec3 target = {0, 0, 0};
    double frequency = 0;
    MOTES_FORCE_KEYS;

    void describe(Table& table) {
        table.add(id_high, "id_high", "", "The upper 16 bits of the particle's id.");
        table.add(id_low, "id_low", "", "The lower 16.");
        table.add(target, "target", "m", "Where it is pulled to.");
        table.add(frequency, "frequency", "rad/s", "Of the pull.");
    }
    static ForceTraits traits() { return {.reads_time = false, .symmetric = true}; }
};

struct GrabForceField : Typed<BuiltInForceField, GrabKeys> {
    using Typed::Typed;
    GrabForceField(std::uint64_t id, const Vec3& target, double frequency)
        : Typed(
              Keys{static_cast<double>((id >> 16U) & 0xffffU), static_cast<double>(id & 0xffffU), target, frequency}) {}
};

}  // namespace motes
