#pragma once

#include "motes/generator.hpp"
#include "motes/lattice.hpp"

namespace motes {

struct ChainKeys {
    static constexpr About about{"chain", "A line of particles joined by springs."};

    Vec3 start = {0, 0, 0};
    Vec3 end = {1, 0, 0};
    Whole resolution = 10;
    double total_mass = 1;
    double stiffness = 1000;
    double damping = 0;
    MOTES_BODY_KEYS(default_size);

    void describe(Table& table) {
        table.add(start, "start", "m", "The first particle.");
        table.add(end, "end", "m", "The last particle.");
        table.add(resolution, "resolution", "", "The number of particles.", side_range);
        describe_springs(*this, table, "Of each spring.");
    }
    Lattice lattice() const { return {start, {end - start}, {resolution, 1, 1}, total_mass, {stiffness}, damping}; }
    void set_lattice(const Lattice& lattice) {
        end = start + lattice.edges[0];
        resolution = lattice.size.x;
        total_mass = lattice.total_mass;
    }
};

struct ChainGenerator : Typed<BuiltInGenerator, ChainKeys> {
    using Typed::Typed;
};

}  // namespace motes
