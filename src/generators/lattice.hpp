#pragma once

#include "motes/generator.hpp"
#include "motes/particles.hpp"

namespace motes {

struct LatticeKeys {
    static constexpr About about{"lattice", "Particles in rows: as many whole cells as fit in a box."};

    Vec3 min = {0, 0, 0};
    Vec3 max = {1, 1, 1};
    double spacing = 0.1;
    std::string packing = "cubic";
    double mass = 1;
    double position_randomness = 0;
    double velocity_randomness = 0;
    double size_randomness = 0;
    MOTES_BODY_KEYS(default_size);

    void describe(Table& table) {
        table.add(min, "min", "m", "The lowest corner.");
        table.add(max, "max", "m", "The highest corner.");
        table.add(spacing, "spacing", "m", "The side of a cell.", positive);
        table.choice(packing, "packing", {"cubic", "fcc"}, "One particle at each cell's centre, or four in each.");
        add_mass(table, mass);
        table.add(position_randomness, "position_randomness", "m", "Plus or minus, on each axis.", not_negative);
        table.add(velocity_randomness, "velocity_randomness", "m/s", "Plus or minus, on each axis.", not_negative);
        table.add(size_randomness, "size_randomness", "", "Plus or minus, as a share of the size.", fraction);
    }
    void check() const;
    std::size_t particle_count() const;
    void place(std::size_t first, std::span<Particle> particles) const;
};

struct LatticeGenerator : Typed<BuiltInGenerator, LatticeKeys> {
    using Typed::Typed;
};

}  // namespace motes
