#pragma once

#include "motes/generator.hpp"
#include "motes/lattice.hpp"

namespace motes {

struct ClothKeys {
    static constexpr About about{"cloth", "A sheet of springs. The particle at (i, j) has index j * nu + i."};

    Vec3 origin = {0, 0, 0};
    Vec3 u = {1, 0, 0};
    Vec3 v = {0, 0, 1};
    std::array<Whole, 2> resolution = {16, 16};
    double total_mass = 1;
    std::array<double, 3> stiffness = {1000, 500, 100};
    double damping = 0;
    bool self_contact = false;
    MOTES_BODY_KEYS(0);  // It is drawn as a surface, which its own particles would hide.

    void describe(Table& table) {
        table.add(origin, "origin", "m", "The first corner.");
        table.add(u, "u", "m", "The edge along i.");
        table.add(v, "v", "m", "The edge along j.");
        table.add(resolution, "resolution", "", "Particles along u and v.", side_range);
        describe_springs(*this, table);
        table.add(self_contact, "self_contact", "",
                  "It does not pass through itself. Its thickness is twice its size.");
    }
    Lattice lattice() const {
        return {origin, {u, v}, {resolution[0], resolution[1], 1}, total_mass, stiffness, damping};
    }
    void set_lattice(const Lattice& lattice) {
        u = lattice.edges[0];
        v = lattice.edges[1];
        resolution = {lattice.size.x, lattice.size.y};
        total_mass = lattice.total_mass;
    }
};

struct ClothGenerator : Typed<BuiltInGenerator, ClothKeys> {
    using Typed::Typed;
};

}  // namespace motes
